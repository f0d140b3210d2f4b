// SPDX-License-Identifier: GPL-2.0-or-later

#include "VeinsPhy.h"

#include "VeinsPropagation.h"
#include "veins/modules/phy/Decider80211p.h"

namespace pqv2x {

/// To tell a collision from a weak signal, Veins runs its error model twice for every frame.
/// A frame that had the air to itself cannot have collided, so once is enough for that one.
class OverlapDecider : public veins::Decider80211p {
public:
    using Decider80211p::Decider80211p;

    std::optional<BusyMeter>* busyMeter = nullptr;

protected:
    simtime_t processNewSignal(veins::AirFrame* frame) override
    {
        veins::Signal& signal = frame->getSignal();
        if (simTime() <= latestEnd) lastOverlap = simTime();
        latestEnd = std::max(latestEnd, signal.getReceptionEnd());
        if (*busyMeter) {
            signal.applyAllAnalogueModels(); // Veins stops applying them once a frame is too weak to decode
            (*busyMeter)->hear(signal.getAtCenterFrequency(), signal.getReceptionEnd());
        }
        return Decider80211p::processNewSignal(frame);
    }

    veins::DeciderResult* checkIfSignalOk(veins::AirFrame* frame) override
    {
        collectCollisionStats = lastOverlap >= frame->getSignal().getReceptionStart();
        veins::DeciderResult* result = Decider80211p::checkIfSignalOk(frame);
        collectCollisionStats = true;
        return result;
    }

private:
    simtime_t latestEnd = -1, lastOverlap = -1;
};

Define_Module(ControlChannelPhy);

void ControlChannelPhy::initialize(int stage)
{
    PhyLayer80211p::initialize(stage);
    if (stage != 0) return;
    const double centre = veins::IEEE80211ChannelFrequencies.at(veins::Channel::cch);
    overallSpectrum = veins::Spectrum({centre - 5e6, centre, centre + 5e6});
    if (const double thresholdDbm = par("cbrThreshold"); !std::isnan(thresholdDbm)) busyMeter.emplace(thresholdDbm);
}

std::unique_ptr<veins::AnalogueModel> ControlChannelPhy::getAnalogueModelFromName(std::string name, ParameterMap& parameters)
{
    if (name == "WinnerB1") {
        if (!parameters.count("effectiveHeight")) throw cRuntimeError("The analogue model WinnerB1 needs the parameter effectiveHeight, in metres");
        return std::make_unique<WinnerB1Model>(this, parameters["effectiveHeight"].doubleValue());
    }
    if (name == "LinkGains") return std::make_unique<LinkGainsModel>(this, *check_and_cast<LinkGains*>(getModuleByPath("<root>.linkGains")));
    return PhyLayer80211p::getAnalogueModelFromName(name, parameters);
}

std::unique_ptr<veins::Decider> ControlChannelPhy::initializeDecider80211p(ParameterMap& parameters)
{
    const double centre = parameters["centerFrequency"];
    auto decider = std::make_unique<OverlapDecider>(this, this, minPowerLevel, ccaThreshold, allowTxDuringRx, centre, findHost()->getIndex(), true);
    decider->setPath(getParentModule()->getFullPath());
    decider->busyMeter = &busyMeter;
    return decider;
}

} // namespace pqv2x
