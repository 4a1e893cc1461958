foreach(folder automata packs rules model graph constraints engine report bind extract)
  add_subdirectory(${folder})
endforeach()
