# The weights are data files. src/nn/load.c looks for them from where its own code lies.
file(GLOB weight_files CONFIGURE_DEPENDS models/*.weights)
file(GLOB model_cards CONFIGURE_DEPENDS models/*.md models/LICENSE)
foreach(file ${weight_files})
    get_filename_component(name ${file} NAME)
    configure_file(${file} models/${name} COPYONLY)
endforeach()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
file(CREATE_LINK ../models ${PROJECT_BINARY_DIR}/tests/models SYMBOLIC)

set(models_dir ${CMAKE_INSTALL_DATADIR}/whosings/models)
set(installed_models ${CMAKE_INSTALL_FULL_DATADIR}/whosings/models)
file(RELATIVE_PATH models_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${installed_models})
file(RELATIVE_PATH models_from_library ${CMAKE_INSTALL_FULL_LIBDIR} ${installed_models})
set_property(SOURCE src/nn/load.c PROPERTY COMPILE_DEFINITIONS
             WS_INSTALLED_MODELS="${installed_models}"
             WS_MODELS_FROM_PROGRAM="${models_from_program}"
             WS_MODELS_FROM_LIBRARY="${models_from_library}")
