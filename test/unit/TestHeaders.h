// The headers that all unit tests use, precompiled to keep the build quick.
#pragma once

#include "../../cmake/LLVMHeaders.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
