#pragma once
#include "frame.hlsli"
#include "lighting.hlsli"
#include "math.hlsli"
