// SPDX-License-Identifier: GPL-2.0-or-later
// Propagation.h as parts of INET's radio medium.

#include "../src/Propagation.h"
#include "inet/physicallayer/wireless/common/analogmodel/packetlevel/DimensionalAnalogModel.h"
#include "inet/physicallayer/wireless/common/base/packetlevel/PathLossBase.h"

namespace pqv2x {

class WinnerB1PathLoss : public inet::physicallayer::PathLossBase {
public:
    using PathLossBase::computePathLoss;

    double computePathLoss(inet::mps, inet::Hz, inet::m distance) const override
    {
        return pathLoss.gain(distance.get());
    }

    /// Unknown, as fading can carry a frame any distance.
    inet::m computeRange(inet::mps, inet::Hz, double) const override
    {
        return inet::m(NAN);
    }

protected:
    void initialize(int stage) override
    {
        if (stage == inet::INITSTAGE_LOCAL) pathLoss = WinnerB1(par("effectiveHeight"));
    }

private:
    WinnerB1 pathLoss;
};

Define_Module(WinnerB1PathLoss);

/// The medium asks once for each frame and receiver, and keeps the answer.
class LinkGainsAnalogModel : public inet::physicallayer::DimensionalAnalogModel {
public:
    using Domain = inet::math::Domain<inet::simsec, inet::Hz>;

    const inet::Ptr<const inet::math::IFunction<inet::WpHz, Domain>> computeReceptionPower(const inet::physicallayer::IRadio* receiver,
        const inet::physicallayer::ITransmission* transmission, const inet::physicallayer::IArrival* arrival) const override
    {
        const double distanceM = transmission->getStartPosition().distance(arrival->getStartPosition());
        const double gain = gains->draw(transmission->getTransmitterId(), receiver->getId(), distanceM);
        return DimensionalAnalogModel::computeReceptionPower(receiver, transmission, arrival)->multiply(inet::makeShared<inet::math::ConstantFunction<double, Domain>>(gain));
    }

protected:
    void initialize(int stage) override
    {
        DimensionalAnalogModel::initialize(stage);
        if (stage == inet::INITSTAGE_LOCAL) gains = omnetpp::check_and_cast<LinkGains*>(getModuleByPath("^.^.linkGains"));
    }

private:
    const LinkGains* gains = nullptr;
};

Define_Module(LinkGainsAnalogModel);

} // namespace pqv2x
