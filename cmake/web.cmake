# The page of `ridgepoint serve`: bundles web/ into embedded_web.c. Without Node or a registry its
# list is empty, and RP_HAS_WEB is false.
set(RP_WEB_TOOLS ${PROJECT_BINARY_DIR}/web CACHE PATH "Where npm installs; builds may share it")
find_program(NPM npm)
find_program(NODE node)
set(web ${PROJECT_SOURCE_DIR}/web)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${web}/package-lock.json)

function(install_web_tools)
  file(SHA256 ${web}/package-lock.json digest)
  set(stamp ${RP_WEB_TOOLS}/node_modules/.installed-${digest})
  file(LOCK ${RP_WEB_TOOLS} DIRECTORY GUARD FUNCTION)
  if(NOT EXISTS ${stamp})
    file(COPY ${web}/package.json ${web}/package-lock.json DESTINATION ${RP_WEB_TOOLS})
    execute_process(
      COMMAND ${NPM} ci --include=dev --ignore-scripts --no-audit --no-fund --prefer-offline
              --fetch-retries=0 --fetch-timeout=30000
      WORKING_DIRECTORY ${RP_WEB_TOOLS} TIMEOUT 300
      RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE complaint)
    if(NOT status EQUAL 0)
      message(NOTICE "`npm ci` failed, so `ridgepoint serve` is built without its page.\n${complaint}")
      return()
    endif()
    file(TOUCH ${stamp})
  endif()
  set(RP_HAS_WEB TRUE PARENT_SCOPE)
endfunction()

set(RP_HAS_WEB FALSE)
if(NPM AND NODE)
  install_web_tools()
else()
  message(NOTICE "There is no Node.js with npm, so `ridgepoint serve` is built without its page.")
endif()

set(RP_WEB_ENV NODE_PATH=${RP_WEB_TOOLS}/node_modules)
# tsconfig.json is for the type checker: its paths hold only for the presets' folder.
set(RP_ESBUILD ${CMAKE_COMMAND} -E env ${RP_WEB_ENV} ${NODE} ${RP_WEB_TOOLS}/node_modules/esbuild/bin/esbuild
    --bundle --log-level=warning --tsconfig-raw={})
set(bundle ${PROJECT_BINARY_DIR}/page)
set(bundling COMMAND ${CMAKE_COMMAND} -E rm -rf ${bundle})
set(web_sources "")
if(RP_HAS_WEB)
  file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS ${web}/src/*)
  list(APPEND bundling COMMAND ${RP_ESBUILD} ${web}/src/app.tsx ${web}/src/index.html --outdir=${bundle}
       --loader:.html=copy --minify --target=es2022 --jsx=automatic --jsx-import-source=preact)
endif()
file(CONFIGURE OUTPUT has_web.txt CONTENT ${RP_HAS_WEB}) # So that a change of it rebuilds the list.
add_custom_command(
  OUTPUT embedded_web.c
  ${bundling}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${bundle} -DNAME=embedded_web -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${web_sources} ${web}/package-lock.json ${PROJECT_BINARY_DIR}/has_web.txt cmake/embed.cmake
  VERBATIM)
