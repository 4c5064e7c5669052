// The scene that scene.hlsli describes.

#ifndef TESTDATA_TRACE_SCENE_H_
#define TESTDATA_TRACE_SCENE_H_

#include "pipeline/execute/device/descriptors.h"
#include "pipeline/execute/device/session.h"

namespace weft::device {

// Adds its building to the session's commands.
AccelerationStructure BuildScene(Session& session);

}  // namespace weft::device

#endif  // TESTDATA_TRACE_SCENE_H_
