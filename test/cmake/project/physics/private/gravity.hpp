#pragma once

constexpr int kGravity = 10;
