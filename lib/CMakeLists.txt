foreach(folder automata packs rules model paths graph constraints threads transfer unfold engine
               report verdict inspect bind store extract link driver whole advice)
  add_subdirectory(${folder})
endforeach()
add_subdirectory(api)
