// Counted references, and the three methods that every object has.

#ifndef TOOLS_DXCOMPILER_OBJECT_H_
#define TOOLS_DXCOMPILER_OBJECT_H_

#include <atomic>
#include <type_traits>
#include <utility>

#include "tools/dxcompiler/interfaces.h"

namespace weft::dxc {

template <typename T>
class Ref {
 public:
  Ref() = default;
  // Adds a reference.
  explicit Ref(T* object) : object_(object) {
    if (object_ != nullptr) object_->AddRef();
  }
  Ref(const Ref& other) : Ref(other.object_) {}
  template <typename Derived>
    requires std::is_convertible_v<Derived*, T*>
  Ref(Ref<Derived>&& other) : object_(other.Detach()) {}  // NOLINT(google-explicit-constructor)
  Ref& operator=(Ref other) {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() {
    if (object_ != nullptr) object_->Release();
  }

  explicit operator bool() const { return object_ != nullptr; }
  T* operator->() const { return object_; }
  T* get() const { return object_; }
  T* Detach() { return std::exchange(object_, nullptr); }

  // For a call that hands out a reference.
  T** Out() { return &(*this = Ref()).object_; }
  void** AnyOut() { return reinterpret_cast<void**>(Out()); }

 private:
  T* object_ = nullptr;
};

template <typename T, typename... Arguments>
Ref<T> Make(Arguments&&... arguments) {
  return Ref<T>(new T(std::forward<Arguments>(arguments)...));
}

// Null if the object lacks that interface.
template <typename Interface, typename T>
Ref<Interface> As(T* object) {
  Ref<Interface> result;
  object->QueryInterface(Interface::kId, result.AnyOut());
  return result;
}

// Hands a reference to the caller of a method.
template <typename T, typename Interface>
Status Give(Ref<T> object, Interface** out) {
  *out = object.Detach();
  return kOk;
}

// Answers to these interfaces, and to those that they extend.
template <typename First, typename... Others>
class Object : public First, public Others... {
 public:
  Object() = default;
  Object(const Object&) = delete;
  virtual ~Object() = default;

  Status QueryInterface(const Guid& id, void** out) final {
    if (out == nullptr) return kNullPointer;
    const bool found = Offer<First>(this, id == INoMarshal::kId ? IUnknown::kId : id, *out) ||
                       (Offer<Others>(this, id, *out) || ...);
    if (found) AddRef();
    return found ? kOk : kNoInterface;
  }

  Count AddRef() final { return ++references_; }

  Count Release() final {
    const Count left = --references_;
    if (left == 0) delete this;
    return left;
  }

 private:
  template <typename Interface>
  static bool Offer(Interface* view, const Guid& id, void*& out) {
    out = id == Interface::kId ? view : nullptr;
    if constexpr (!std::is_same_v<Interface, IUnknown>) {
      if (out == nullptr) return Offer<typename Interface::Base>(view, id, out);
    }
    return out != nullptr;
  }

  std::atomic<Count> references_ = 0;
};

}  // namespace weft::dxc

#endif  // TOOLS_DXCOMPILER_OBJECT_H_
