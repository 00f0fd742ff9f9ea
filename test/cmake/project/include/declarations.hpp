#pragma once

int fromLibrary();
int fromSecondSource();
