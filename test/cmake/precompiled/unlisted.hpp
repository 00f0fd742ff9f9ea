#pragma once

int negate(int n);
