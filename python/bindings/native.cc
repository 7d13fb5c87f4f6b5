/**
 * Copyright 2027, steadyboost contributors
 * \file native.cc
 * \brief Calls the shipped library's objectives and metrics on NumPy arrays, and its damping rules.
 *
 * python/steadyboost/_native.pyi documents the Python side.
 */
#include <pybind11/functional.h>
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>   // for copy_n, equal
#include <functional>  // for function
#include <map>         // for map
#include <memory>      // for unique_ptr
#include <optional>    // for optional
#include <string>      // for string
#include <vector>      // for vector

#include "src/common/cuda_rt_utils.h"
#include "src/common/simd.h"
#include "src/data/proxy_dmatrix.h"
#include "src/step/aicn.h"
#include "xgboost/metric.h"
#include "xgboost/objective.h"

namespace py = pybind11;

namespace xgboost {
namespace {
using Floats = py::array_t<float, py::array::c_style | py::array::forcecast>;
using Params = std::map<std::string, std::string>;

std::vector<py::ssize_t> ShapeOf(Floats const& array) {
  return {array.shape(), array.shape() + array.ndim()};
}

HostDeviceVector<float> ToVector(Floats const& array) {
  HostDeviceVector<float> vector(array.size());
  std::copy_n(array.data(), array.size(), vector.HostPointer());
  return vector;
}

/** @brief Goes through `SetInfo`, so that the library's own checks apply. */
MetaInfo MakeInfo(Context const& ctx, Floats const& predictions, Floats const& labels,
                  std::optional<Floats> const& weights) {
  if (labels.ndim() < 1 || labels.ndim() > 2 || ShapeOf(labels) != ShapeOf(predictions)) {
    throw py::value_error("Labels and predictions need the same shape, of one or two dimensions.");
  }
  MetaInfo info;
  info.num_row_ = labels.shape(0);
  info.SetInfo(ctx, "label", linalg::Make1dInterface(labels.data(), labels.size()));
  if (weights) {
    info.SetInfo(ctx, "weight", linalg::Make1dInterface(weights->data(), weights->size()));
  }
  return info;
}

/** @brief A context on the device asked for. The library's own would fall back to the CPU. */
Context MakeContext(std::string const& device) {
  if (device != "cpu" && curt::AllVisibleGPUs() == 0) {
    throw py::value_error("There is no `" + device + "` device that this build can use.");
  }
  Context ctx;
  ctx.UpdateAllowUnknown(Args{{"device", device}});
  return ctx;
}

class Objective {
 public:
  Objective(std::string const& name, Params const& params, std::string const& device)
      : ctx_{MakeContext(device)}, objective_{ObjFunction::Create(name, &ctx_)} {
    auto used = objective_->Configure({params.cbegin(), params.cend()});
    for (auto const& [key, value] : params) {
      if (used.count(key) == 0) {
        throw py::value_error("`" + name + "` has no parameter `" + key + "`.");
      }
    }
  }

  py::tuple Gradient(Floats const& margin, Floats const& label,
                     std::optional<Floats> const& weight) {
    linalg::Matrix<GradientPair> gpair;
    auto info = MakeInfo(ctx_, margin, label, weight);
    // With no trees, the margin is all offset.
    info.SetInfo(ctx_, "base_margin", linalg::Make1dInterface(margin.data(), margin.size()));
    objective_->GetGradient(ToVector(margin), info, 0, &gpair);

    auto const& pairs = gpair.Data()->ConstHostVector();
    CHECK_EQ(pairs.size(), margin.size());
    Floats grad{ShapeOf(margin)};
    Floats hess{ShapeOf(margin)};
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      grad.mutable_data()[i] = pairs[i].GetGrad();
      hess.mutable_data()[i] = pairs[i].GetHess();
    }
    return py::make_tuple(grad, hess);
  }

  Floats Transform(Floats const& margin) const {
    auto values = ToVector(margin);
    auto n_columns = static_cast<bst_ulong>(margin.ndim() > 1 ? margin.shape(1) : 1);
    auto shape =
        objective_->PredTransform(&values, {static_cast<bst_ulong>(margin.shape(0)), n_columns});
    shape.resize(std::min<std::size_t>(shape.size(), margin.ndim()));
    return Floats{shape, values.ConstHostPointer()};
  }

 private:
  Context ctx_;
  std::unique_ptr<ObjFunction> objective_;
};

double Evaluate(std::string const& name, Floats const& prediction, Floats const& label,
                std::optional<Floats> const& weight, std::string const& device) {
  auto ctx = MakeContext(device);
  std::unique_ptr<Metric> metric{Metric::Create(name, &ctx)};
  metric->Configure({});
  auto matrix = std::make_shared<data::DMatrixProxy>();
  matrix->Info() = MakeInfo(ctx, prediction, label, weight);
  return metric->Evaluate(ToVector(prediction), matrix);
}

py::tuple Adapt(double cubic_constant, double slope, double resolution,
                std::function<double(double)> const& change) {
  auto step = step::Adapt(cubic_constant, {slope}, {resolution}, [&](auto const& factors, auto&) {
    return step::PerPart{change(factors.front())};
  });
  return py::make_tuple(step.alphas.front(), step.next_cubic_constant, step.accepted);
}

}  // namespace
}  // namespace xgboost

PYBIND11_MODULE(_native, module) {
  using namespace pybind11::literals;  // NOLINT
  using xgboost::Objective;
  namespace simd = xgboost::common::simd;

  py::register_local_exception<dmlc::Error>(
      module, "NativeError", py::module_::import("xgboost.core").attr("XGBoostError"));

  py::class_<Objective>(module, "Objective")
      .def(py::init<std::string const&, xgboost::Params const&, std::string const&>(), "name"_a,
           "params"_a = xgboost::Params{}, "device"_a = "cpu")
      .def("gradient", &Objective::Gradient, "margin"_a, "label"_a, "weight"_a = py::none())
      .def("transform", &Objective::Transform, "margin"_a);
  module.def("evaluate", &xgboost::Evaluate, "name"_a, "prediction"_a, "label"_a,
             "weight"_a = py::none(), "device"_a = "cpu");
  module.def("damping", &xgboost::step::Damping, "cubic_constant"_a, "delta"_a);
  module.def("adapt", &xgboost::Adapt, "cubic_constant"_a, "slope"_a, "resolution"_a, "change"_a);
  module.def("instruction_sets", &simd::Available);
  module.def("selected_instruction_set", [] { return simd::Name(simd::Selected()); });
  module.def("select_instruction_set", &simd::Select, "name"_a);
  module.def("visible_gpus", &xgboost::curt::AllVisibleGPUs);
}
