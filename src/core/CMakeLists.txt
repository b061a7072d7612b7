clinicface_module(core MODULES portable
  LIBRARIES spdlog::spdlog indicators::indicators deps::boost deps::omp deps::xxhash Threads::Threads)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS CLINICFACE_VERSION="${PROJECT_VERSION}")
