# A user's project. With GRINCE_GIT_URL it fetches grince; without, it finds the installed package.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(GRINCE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(grince GIT_REPOSITORY ${GRINCE_GIT_URL} GIT_TAG ${GRINCE_GIT_TAG})
  FetchContent_MakeAvailable(grince)
else()
  find_package(grince 0.1 REQUIRED)
endif()

add_executable(consumer 01_first_program.cpp)
target_link_libraries(consumer PRIVATE grince::grince)
