add_executable(fill_gallery fill_gallery.cpp)
target_link_libraries(fill_gallery PRIVATE clinicface::gallery clinicface::synthetic)

add_executable(fill_workspace fill_workspace.cpp)
target_link_libraries(fill_workspace PRIVATE clinicface::stages)
