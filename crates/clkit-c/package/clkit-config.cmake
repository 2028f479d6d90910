# Gives the target clkit::clkit, which also brings OpenCL's headers and loader.
include(CMakeFindDependencyMacro)
find_dependency(OpenCL)

if(NOT TARGET clkit::clkit)
    get_filename_component(_clkit_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
    add_library(clkit::clkit SHARED IMPORTED)
    set_target_properties(clkit::clkit PROPERTIES
        IMPORTED_LOCATION "${_clkit_prefix}/lib/libclkit.so"
        IMPORTED_NO_SONAME TRUE
        INTERFACE_INCLUDE_DIRECTORIES "${_clkit_prefix}/include"
        INTERFACE_LINK_LIBRARIES OpenCL::OpenCL)
    unset(_clkit_prefix)
endif()
