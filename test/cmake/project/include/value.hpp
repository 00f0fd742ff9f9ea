#pragma once

constexpr int kFromHeader = 7;
