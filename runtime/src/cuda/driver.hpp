// The CUDA driver API, loaded at run time.
#pragma once

#include <cuda.h>
#include <cudaTypedefs.h>

#include <string>

#include "shared_library.hpp"

namespace inlay::runtime::cuda {

class Driver;

/// A driver function that cannot be called without checking its result.
template <class Pointer>
class DriverCall;

template <class... Parameters>
class DriverCall<CUresult (*)(Parameters...)> {
 public:
  DriverCall(const Driver& driver, const char* symbol);

  /// Throws on failure.
  void operator()(Parameters... arguments) const;
  /// For destructors: reports a failure on standard error, and returns whether the call succeeded.
  bool cleanUp(Parameters... arguments) const noexcept;
  [[nodiscard]] CUresult attempt(Parameters... arguments) const noexcept { return function_(arguments...); }

 private:
  const Driver& driver_;
  const char* symbol_;
  CUresult (*function_)(Parameters...);
};

class Driver {
  template <class Pointer>
  friend class DriverCall;

  SharedLibrary library_;
  PFN_cuGetErrorName_v6000 errorName_ = library_.function<PFN_cuGetErrorName_v6000>("cuGetErrorName");
  PFN_cuGetErrorString_v6000 errorText_ = library_.function<PFN_cuGetErrorString_v6000>("cuGetErrorString");

  void warn(const char* call, CUresult result) const noexcept;
  Driver();

 public:
  /// Loads the library on first use. Throws NoGpu if there is none.
  static const Driver& get();

  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;

  std::string describe(const char* call, CUresult result) const;
  void check(const char* call, CUresult result) const;

  // Each symbol is the one that cuda.h means by the plain name. Without its suffix it is an obsolete
  // function.
  DriverCall<PFN_cuInit_v2000> init{*this, "cuInit"};
  DriverCall<PFN_cuDeviceGetCount_v2000> deviceGetCount{*this, "cuDeviceGetCount"};
  DriverCall<PFN_cuDeviceGet_v2000> deviceGet{*this, "cuDeviceGet"};
  DriverCall<PFN_cuDeviceGetName_v2000> deviceGetName{*this, "cuDeviceGetName"};
  DriverCall<PFN_cuDeviceGetAttribute_v2000> deviceGetAttribute{*this, "cuDeviceGetAttribute"};
  DriverCall<PFN_cuDeviceTotalMem_v3020> deviceTotalMem{*this, "cuDeviceTotalMem_v2"};
  DriverCall<PFN_cuDevicePrimaryCtxRetain_v7000> primaryCtxRetain{*this, "cuDevicePrimaryCtxRetain"};
  DriverCall<PFN_cuDevicePrimaryCtxRelease_v11000> primaryCtxRelease{*this, "cuDevicePrimaryCtxRelease_v2"};
  DriverCall<PFN_cuCtxGetCurrent_v4000> ctxGetCurrent{*this, "cuCtxGetCurrent"};
  DriverCall<PFN_cuCtxPushCurrent_v4000> ctxPushCurrent{*this, "cuCtxPushCurrent_v2"};
  DriverCall<PFN_cuCtxPopCurrent_v4000> ctxPopCurrent{*this, "cuCtxPopCurrent_v2"};
  DriverCall<PFN_cuCtxGetLimit_v3010> ctxGetLimit{*this, "cuCtxGetLimit"};
  DriverCall<PFN_cuCtxSetLimit_v3010> ctxSetLimit{*this, "cuCtxSetLimit"};
  DriverCall<PFN_cuMemGetInfo_v3020> memGetInfo{*this, "cuMemGetInfo_v2"};
  DriverCall<PFN_cuMemAlloc_v3020> memAlloc{*this, "cuMemAlloc_v2"};
  DriverCall<PFN_cuMemFree_v3020> memFree{*this, "cuMemFree_v2"};
  DriverCall<PFN_cuMemHostAlloc_v2020> memHostAlloc{*this, "cuMemHostAlloc"};
  DriverCall<PFN_cuMemFreeHost_v2000> memFreeHost{*this, "cuMemFreeHost"};
  DriverCall<PFN_cuMemsetD8Async_v3020> memsetD8Async{*this, "cuMemsetD8Async"};
  DriverCall<PFN_cuMemcpyHtoD_v3020> memcpyHtoD{*this, "cuMemcpyHtoD_v2"};
  DriverCall<PFN_cuMemcpyDtoH_v3020> memcpyDtoH{*this, "cuMemcpyDtoH_v2"};
  DriverCall<PFN_cuMemcpyHtoDAsync_v3020> memcpyHtoDAsync{*this, "cuMemcpyHtoDAsync_v2"};
  DriverCall<PFN_cuMemcpyDtoHAsync_v3020> memcpyDtoHAsync{*this, "cuMemcpyDtoHAsync_v2"};
  DriverCall<PFN_cuModuleLoadData_v2000> moduleLoadData{*this, "cuModuleLoadData"};
  DriverCall<PFN_cuModuleUnload_v2000> moduleUnload{*this, "cuModuleUnload"};
  DriverCall<PFN_cuModuleGetFunction_v2000> moduleGetFunction{*this, "cuModuleGetFunction"};
  DriverCall<PFN_cuModuleGetGlobal_v3020> moduleGetGlobal{*this, "cuModuleGetGlobal_v2"};
  DriverCall<PFN_cuFuncGetAttribute_v2020> funcGetAttribute{*this, "cuFuncGetAttribute"};
  DriverCall<PFN_cuOccupancyMaxPotentialBlockSize_v6050> occupancyMaxPotentialBlockSize{
      *this, "cuOccupancyMaxPotentialBlockSize"};
  DriverCall<PFN_cuLaunchKernel_v4000> launchKernel{*this, "cuLaunchKernel"};
  DriverCall<PFN_cuStreamSynchronize_v2000> streamSynchronize{*this, "cuStreamSynchronize"};
  DriverCall<PFN_cuStreamCreate_v2000> streamCreate{*this, "cuStreamCreate"};
  DriverCall<PFN_cuStreamDestroy_v4000> streamDestroy{*this, "cuStreamDestroy_v2"};
  DriverCall<PFN_cuStreamWaitEvent_v3020> streamWaitEvent{*this, "cuStreamWaitEvent"};
  DriverCall<PFN_cuEventCreate_v2000> eventCreate{*this, "cuEventCreate"};
  DriverCall<PFN_cuEventDestroy_v4000> eventDestroy{*this, "cuEventDestroy_v2"};
  DriverCall<PFN_cuEventRecord_v2000> eventRecord{*this, "cuEventRecord"};
  DriverCall<PFN_cuEventQuery_v2000> eventQuery{*this, "cuEventQuery"};
  DriverCall<PFN_cuEventSynchronize_v2000> eventSynchronize{*this, "cuEventSynchronize"};
};

template <class... Parameters>
DriverCall<CUresult (*)(Parameters...)>::DriverCall(const Driver& driver, const char* symbol)
    : driver_(driver), symbol_(symbol), function_(driver.library_.function<decltype(function_)>(symbol)) {}

template <class... Parameters>
void DriverCall<CUresult (*)(Parameters...)>::operator()(Parameters... arguments) const {
  driver_.check(symbol_, function_(arguments...));
}

template <class... Parameters>
bool DriverCall<CUresult (*)(Parameters...)>::cleanUp(Parameters... arguments) const noexcept {
  const CUresult result = function_(arguments...);
  driver_.warn(symbol_, result);
  return result == CUDA_SUCCESS;
}

}  // namespace inlay::runtime::cuda
