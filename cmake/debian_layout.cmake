# CPack runs this on the staged files, to bring them into line with Debian's policy.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
set(doc ${share}/doc/ridgepoint)

file(GLOB licences ${doc}/LICENSE*)
foreach(file ${doc}/NOTICE ${licences})
  file(READ ${file} text)
  if(file MATCHES "LICENSE\\.(.*)$")
    string(PREPEND text "The page of `ridgepoint serve` holds ${CMAKE_MATCH_1}:\n\n")
  endif()
  file(APPEND ${doc}/copyright "${text}\n")
endforeach()

file(GLOB pages ${share}/man/man1/*.1)
execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
