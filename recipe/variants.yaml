cxx_compiler_version:
  - if: osx
    then: "22"
    else: "15"
c_stdlib:
  - if: osx
    then: macosx_deployment_target
    else: sysroot
# glibc has renameat2 from 2.28.
c_stdlib_version:
  - if: osx
    then: "14.0"
    else: "2.28"
