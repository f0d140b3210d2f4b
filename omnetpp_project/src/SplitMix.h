// SPDX-License-Identifier: MIT

#pragma once

#include <cmath>
#include <cstdint>

namespace pqv2x {

/// One step of SplitMix64, for draws that must follow from a key and not from the order of events.
inline uint64_t splitMix(uint64_t state)
{
    state += 0x9E3779B97F4A7C15;
    state = (state ^ state >> 30) * 0xBF58476D1CE4E5B9;
    state = (state ^ state >> 27) * 0x94D049BB133111EB;
    return state ^ state >> 31;
}

/// Uniform on [0, 1).
inline double toUniform(uint64_t bits)
{
    return std::ldexp(bits >> 11, -53);
}

} // namespace pqv2x
