// SPDX-License-Identifier: GPL-2.0-or-later
// Propagation.h as Veins' analogue models.

#pragma once

#include "Propagation.h"
#include "veins/base/phyLayer/AnalogueModel.h"
#include "veins/base/toolbox/Signal.h"

namespace pqv2x {

class WinnerB1Model : public veins::AnalogueModel {
public:
    WinnerB1Model(omnetpp::cComponent* owner, double effectiveHeightM)
        : AnalogueModel(owner)
        , pathLoss(effectiveHeightM)
    {
    }

    void filterSignal(veins::Signal* signal) override
    {
        *signal *= pathLoss.gain(signal->getSenderPoa().pos.getPositionAt().distance(signal->getReceiverPoa().pos.getPositionAt()));
    }

    bool neverIncreasesPower() override
    {
        return true;
    }

private:
    const WinnerB1 pathLoss;
};

class LinkGainsModel : public veins::AnalogueModel {
public:
    LinkGainsModel(omnetpp::cComponent* owner, const LinkGains& gains)
        : AnalogueModel(owner)
        , gains(gains)
    {
    }

    void filterSignal(veins::Signal* signal) override
    {
        const End from{signal->getSenderPoa().pos}, to{signal->getReceiverPoa().pos};
        *signal *= gains.draw(from.radio(), to.radio(), from.getPositionAt().distance(to.getPositionAt()));
    }

private:
    /// An AntennaPosition has its radio's id, and no way to ask for it.
    struct End : veins::AntennaPosition {
        int radio() const
        {
            return id;
        }
    };

    const LinkGains& gains;
};

} // namespace pqv2x
