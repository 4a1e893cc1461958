foreach(folder automata packs rules model paths graph constraints threads unfold engine report inspect bind extract driver)
  add_subdirectory(${folder})
endforeach()
add_subdirectory(api)
