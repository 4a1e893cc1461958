foreach(folder automata packs rules model graph constraints engine report bind extract driver)
  add_subdirectory(${folder})
endforeach()
