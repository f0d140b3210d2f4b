// SPDX-License-Identifier: MIT

#include "Propagation.h"

#include <algorithm>
#include <cmath>

#include "SplitMix.h"

namespace pqv2x {

namespace {

constexpr double WINNER_LEAST_M = 3;
constexpr double NAKAGAMI_NEAR_M = 80;

double fromDb(double db)
{
    return std::pow(10, db / 10);
}

/// Draws that follow from one number, so that a pair of stations can repeat them.
class KeyedDraws {
public:
    explicit KeyedDraws(uint64_t key)
        : state(key)
    {
    }

    double uniform()
    {
        return toUniform(state = splitMix(state));
    }

    /// Box and Muller's method. The standard library's differs between compilers.
    double normal()
    {
        const double radius = std::sqrt(-2 * std::log(1 - uniform()));
        return radius * std::cos(2 * M_PI * uniform());
    }

private:
    uint64_t state;
};

/// 3GPP TR 37.885, Table 6.2-1 and clause 6.2.1: a highway, with blockers as tall as the antennas.
double blockageLossDb(double distanceM, KeyedDraws& draws)
{
    const double inSight = distanceM <= 475 ? (2.1013e-6 * distanceM - 0.002) * distanceM + 1.0193 : 0.54 - 0.001 * (distanceM - 475);
    if (draws.uniform() < inSight) return 0;
    const double meanDb = 5 + std::max(0.0, 15 * std::log10(distanceM) - 41);
    return std::max(0.0, meanDb + 4 * draws.normal());
}

} // namespace

WinnerB1::WinnerB1(double effectiveHeightM)
    : farLossAt1mDb(9.64 - 34.6 * std::log10(effectiveHeightM))
{
}

/// The loss is the most of free space's, and of the model's before and after its breakpoint.
double WinnerB1::gain(double distanceM) const
{
    const double decades = std::log10(std::max(distanceM, WINNER_LEAST_M));
    return fromDb(-std::max({47.82 + 20 * decades, 42.40 + 22.7 * decades, farLossAt1mDb + 40 * decades}));
}

Define_Module(LinkGains);

void LinkGains::initialize()
{
    antennaGainsDb = 2 * par("antennaGain").doubleValue();
    shadowingDb = par("shadowing");
    holdS = par("shadowingHold");
    vehicleBlockage = par("vehicleBlockage");
    const std::string fading = par("fading").stdstringValue();
    fades = fading != "none";
    fadingCeiling = fading == "nakagami-capped" ? 1 : INFINITY;
    // Combined antennas fade independently, so their shapes add.
    nearShape = par("nearShape").doubleValue() * par("receiveAntennas").intValue();
    farShape = par("farShape").doubleValue() * par("receiveAntennas").intValue();
    runKey = randomBits();
}

double LinkGains::draw(int sender, int receiver, double distanceM) const
{
    double gainDb = antennaGainsDb;
    if (shadowingDb > 0 || vehicleBlockage) gainDb += shadowDb(holdS > 0 ? heldBits(sender, receiver) : randomBits(), distanceM);
    if (!fades) return fromDb(gainDb);
    const double shape = distanceM < NAKAGAMI_NEAR_M ? nearShape : farShape;
    return fromDb(gainDb) * std::min(gamma_d(shape, 1 / shape), fadingCeiling);
}

uint64_t LinkGains::randomBits() const
{
    const uint64_t high = getRNG(0)->intRand();
    return high << 32 | getRNG(0)->intRand();
}

/// The same both ways, and for one hold. Pairs change at different moments.
uint64_t LinkGains::heldBits(int one, int other) const
{
    const uint64_t pair = splitMix(runKey ^ (static_cast<uint64_t>(std::min(one, other)) << 32 | std::max(one, other)));
    return pair + static_cast<uint64_t>(omnetpp::simTime().dbl() / holdS + toUniform(pair));
}

double LinkGains::shadowDb(uint64_t bits, double distanceM) const
{
    KeyedDraws draws(bits);
    const double logNormalDb = shadowingDb * draws.normal();
    return vehicleBlockage ? logNormalDb - blockageLossDb(distanceM, draws) : logNormalDb;
}

} // namespace pqv2x
