// SPDX-License-Identifier: MIT
// What the embedded engine's channel has beyond stock Veins and INET. See bridge/rust/radio/src/medium/.

#pragma once

#include <cstdint>

#include <omnetpp.h>

namespace pqv2x {

/// WINNER+ B1 with line of sight, at 5.89 GHz.
class WinnerB1 {
public:
    explicit WinnerB1(double effectiveHeightM = 1);

    /// Received over sent power.
    double gain(double distanceM) const;

private:
    double farLossAt1mDb;
};

/// Antenna gains, shadowing, blockage and fading: all that multiplies a link's path loss, buildings aside.
class LinkGains : public omnetpp::cSimpleModule {
public:
    /// For one frame at one receiver. `sender` and `receiver` are any numbers that tell radios apart.
    double draw(int sender, int receiver, double distanceM) const;

protected:
    void initialize() override;

private:
    double antennaGainsDb = 0, shadowingDb = 0, holdS = 0, nearShape = 0, farShape = 0, fadingCeiling = 0;
    bool vehicleBlockage = false, fades = false;
    uint64_t runKey = 0;

    uint64_t randomBits() const;
    uint64_t heldBits(int one, int other) const;
    double shadowDb(uint64_t bits, double distanceM) const;
};

} // namespace pqv2x
