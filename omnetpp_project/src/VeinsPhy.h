// SPDX-License-Identifier: GPL-2.0-or-later

#pragma once

#include <optional>

#include "BusyMeter.h"
#include "veins/modules/phy/PhyLayer80211p.h"

namespace pqv2x {

/// PhyLayer80211p on one channel, where Veins copies and attenuates all seven for every receiver.
/// It also knows the analogue models "WinnerB1" and "LinkGains".
class ControlChannelPhy : public veins::PhyLayer80211p {
public:
    /// Only if the CBR has a threshold of its own.
    std::optional<BusyMeter> busyMeter;

protected:
    void initialize(int stage) override;
    std::unique_ptr<veins::AnalogueModel> getAnalogueModelFromName(std::string name, ParameterMap& parameters) override;
    std::unique_ptr<veins::Decider> initializeDecider80211p(ParameterMap& parameters) override;
};

} // namespace pqv2x
