# What `cmake --install`, the .deb and the Python wheel hold.
if(SKBUILD)
    # A wheel cannot hold links, so its library has no version in its name.
    set_property(TARGET whosings_shared PROPERTY VERSION)
    set_property(TARGET whosings_shared PROPERTY SOVERSION)
    install(TARGETS whosings_shared LIBRARY DESTINATION whosings)
    install(FILES ${weight_files} ${model_cards} DESTINATION whosings/models)
    return()
endif()

include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME code)
set(data_dir ${CMAKE_INSTALL_DATADIR})

set_target_properties(whosings_shared PROPERTIES EXPORT_NAME whosings)
set_target_properties(whosings_static PROPERTIES EXPORT_NAME static)
install(TARGETS whosings)
install(TARGETS whosings_shared whosings_static EXPORT whosings FILE_SET HEADERS)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs examples TYPE DOC)
install(FILES ${model_cards} DESTINATION ${CMAKE_INSTALL_DOCDIR}/models)
install(FILES packaging/static_place.c DESTINATION ${data_dir}/whosings)
target_sources(whosings_static INTERFACE
               $<INSTALL_INTERFACE:${data_dir}/whosings/static_place.c>)

install(FILES ${weight_files} ${model_cards} DESTINATION ${models_dir} COMPONENT models)
install(FILES models/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR}-models RENAME copyright
        COMPONENT models)

set(cmake_dir ${CMAKE_INSTALL_LIBDIR}/cmake/whosings)
install(EXPORT whosings NAMESPACE whosings:: FILE whosings-config.cmake DESTINATION ${cmake_dir})
write_basic_package_version_file(${generated_dir}/whosings-config-version.cmake
                                 COMPATIBILITY SameMinorVersion)
install(FILES ${generated_dir}/whosings-config-version.cmake DESTINATION ${cmake_dir})

# The paths in it start from its own place, so that any --prefix works.
file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
list(TRANSFORM dependency_names PREPEND -l OUTPUT_VARIABLE pc_private_flags)
list(JOIN pc_private_flags " " pc_private_flags)
configure_file(packaging/whosings.pc.in ${generated_dir}/whosings.pc @ONLY)
install(FILES ${generated_dir}/whosings.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The man page and the completions come from running the library, which a cross build cannot do.
if(NOT CMAKE_CROSSCOMPILING)
    add_executable(describe packaging/describe.c packaging/manual.c packaging/completions.c)
    target_link_libraries(describe PRIVATE whosings_commands)
    set(bash_part ${PROJECT_SOURCE_DIR}/packaging/completion.bash)
    set(zsh_part ${PROJECT_SOURCE_DIR}/packaging/completion.zsh)
    add_custom_command(
        OUTPUT generated/whosings.1.gz generated/whosings generated/_whosings generated/whosings.fish
        COMMAND describe man > whosings.1 && gzip -9nf whosings.1
        COMMAND describe bash > whosings && cat ${bash_part} >> whosings
        COMMAND describe zsh > _whosings && cat ${zsh_part} >> _whosings
        COMMAND describe fish > whosings.fish
        DEPENDS describe ${bash_part} ${zsh_part}
        WORKING_DIRECTORY ${generated_dir}
        VERBATIM)
    add_custom_target(manuals ALL DEPENDS generated/whosings.1.gz)
    install(FILES ${generated_dir}/whosings.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES ${generated_dir}/whosings DESTINATION ${data_dir}/bash-completion/completions)
    install(FILES ${generated_dir}/whosings.fish DESTINATION ${data_dir}/fish/vendor_completions.d)
    # Debian's zsh reads the first under /usr/local, and only the second under /usr.
    install(FILES ${generated_dir}/_whosings DESTINATION ${data_dir}/zsh/site-functions)
    install(FILES ${generated_dir}/_whosings DESTINATION ${data_dir}/zsh/vendor-completions)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The whosings project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION sound)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_CODE_PACKAGE_NAME whosings)
set(CPACK_DEBIAN_CODE_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_CODE_PACKAGE_RECOMMENDS "whosings-models (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_CODE_DESCRIPTION
    "Names the singer of a song, separates the voice, transcribes melody and notes,
measures intonation and finds a tune from a hum. This package is under the MIT
licence, and links to FFmpeg, which Debian builds under the GPL. It needs the
weights of whosings-models, which have other terms, or your own.")
set(CPACK_DEBIAN_MODELS_PACKAGE_NAME whosings-models)
set(CPACK_DEBIAN_MODELS_PACKAGE_ARCHITECTURE all)
set(CPACK_DEBIAN_MODELS_PACKAGE_SECTION non-free/sound)
set(CPACK_DEBIAN_MODELS_DESCRIPTION
    "The weights of the networks of whosings, with their model cards. They are for
research and non-commercial use only, and are not under the MIT licence.")
include(CPack)
