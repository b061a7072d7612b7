set(libraries deps::zip)
