// SPDX-License-Identifier: GPL-2.0-or-later

#include "Traffic.h"

#include <algorithm>
#include <cmath>

#include "Driver.h"
#include "SplitMix.h"
#include "veins/base/modules/BaseMobility.h"

namespace pqv2x {

Define_Module(Traffic);

namespace {

/// SplitMix64 over the id's bytes, as in pqv2x/traffic/scenario.py, so that all engines agree.
double draw(uint64_t state, const std::string& vehicle)
{
    for (const unsigned char byte : vehicle) state = splitMix(state ^ byte);
    return toUniform(state);
}

} // namespace

Traffic::~Traffic()
{
    // Veins' destructor would throw if SUMO has died, and so abort before the cause is shown.
    try {
        if (connection) connection->query(veins::TraCIConstants::CMD_CLOSE);
    }
    catch (const cRuntimeError&) {
    }
    connection.reset();
}

void Traffic::initialize(int stage)
{
    TraCIScenarioManagerForker::initialize(stage);
    if (stage != CONNECT_STAGE) return;
    signals.subscribeCallback(this, traciModuleRemovedSignal, [this](veins::SignalPayload<cObject*> removed) {
        const auto* node = static_cast<cModule*>(removed.p);
        if (listener) listener->beforeRemoval(vehicles.at(node));
        vehicles.erase(node);
        poses.erase(node);
    });
    cancelEvent(executeOneTimestepTrigger)->setSchedulingPriority(STEP_PRIORITY);
    scheduleAt(firstStepAt, executeOneTimestepTrigger);
    TraCIScenarioManagerForker::handleSelfMsg(cancelEvent(connectAndStartTrigger));
}

void Traffic::placeFixed(cModule* node, const veins::Coord& position)
{
    check_and_cast<veins::BaseMobility*>(node->getSubmodule("mobility"))->setStartPosition(position);
}

void Traffic::startServer()
{
    if (!commandLine.empty()) TraCIScenarioManagerForker::startServer();
}

/// Veins crashes when a vehicle that has no module parks, so stop following parking, which the
/// radio does not need. Results come in the order subscribed, and Veins needs the vehicle list last.
void Traffic::init_traci()
{
    using namespace veins::TraCIConstants;
    TraCIScenarioManagerForker::init_traci();
    resubscribe(CMD_SUBSCRIBE_SIM_VARIABLE, {VAR_DEPARTED_VEHICLES_IDS, VAR_ARRIVED_VEHICLES_IDS, VAR_TELEPORT_STARTING_VEHICLES_IDS, VAR_TELEPORT_ENDING_VEHICLES_IDS});
    resubscribe(CMD_SUBSCRIBE_VEHICLE_VARIABLE, {ID_LIST});
    for (const std::string& vehicle : subscribedVehicles) { // those of a saved state
        unsubscribeFromVehicleVariables(vehicle);
        subscribeToVehicleVariables(vehicle);
    }
}

void Traffic::resubscribe(uint8_t command, const std::vector<uint8_t>& variables)
{
    for (const auto& wanted : {std::vector<uint8_t>(), variables}) {
        veins::TraCIBuffer request;
        request << simtime_t(0) << SimTime::getMaxTime() << std::string() << static_cast<uint8_t>(wanted.size());
        for (const uint8_t variable : wanted) request << variable;
        connection->query(command, request);
    }
}

void Traffic::handleSelfMsg(cMessage* timer)
{
    if (listener) listener->beforeStep();
    TraCIScenarioManagerForker::handleSelfMsg(timer);
    removeSilentVehicles();
    if (listener) listener->afterStep();
}

bool Traffic::hasRadio(const std::string& vehicle)
{
    const auto lists = [this](const char* parameter, const std::string& word) {
        const auto words = cStringTokenizer(par(parameter).stringValue()).asVector();
        return std::count(words.begin(), words.end(), word) > 0;
    };
    if (draw(par("equipmentKey").intValue(), vehicle) >= par("equippedShare").doubleValue() && !lists("alwaysEquipped", vehicle)) return false;
    return par("silentClasses").stdstringValue().empty() || !lists("silentClasses", Driver(*connection).classOf(vehicle));
}

/// Veins picks by vehicle type, but SUMO loads types as it goes, so their classes are not known ahead.
void Traffic::removeSilentVehicles()
{
    for (const std::string& vehicle : std::exchange(added, {})) {
        if (!hosts.count(vehicle) || hasRadio(vehicle)) continue;
        deleteManagedModule(vehicle);
        unEquippedHosts.insert(vehicle);
    }
}

void Traffic::preInitializeModule(cModule* node, const std::string& vehicle, const veins::Coord& position, const std::string& road, double speed, veins::Heading heading, veins::VehicleSignalSet lights)
{
    TraCIScenarioManagerForker::preInitializeModule(node, vehicle, position, road, speed, heading, lights);
    vehicles[node] = vehicle;
    added.push_back(vehicle);
    notePose(node, position, speed, heading);
}

void Traffic::updateModulePosition(cModule* node, const veins::Coord& position, const std::string& road, double speed, veins::Heading heading, veins::VehicleSignalSet lights)
{
    TraCIScenarioManagerForker::updateModulePosition(node, position, road, speed, heading, lights);
    notePose(node, position, speed, heading);
}

void Traffic::notePose(const cModule* node, const veins::Coord& position, double speed, veins::Heading heading)
{
    const veins::TraCICoord inSumo = connection->omnet2traci(position);
    poses[node] = {inSumo.x, inSumo.y, speed, std::fmod(connection->omnet2traciHeading(heading) + 360, 360)};
}

} // namespace pqv2x
