clinicface_module(backend MODULES training LIBRARIES deps::torch)
