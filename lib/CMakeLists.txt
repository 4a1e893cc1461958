foreach(folder automata packs rules model graph constraints engine report extract)
  add_subdirectory(${folder})
endforeach()
