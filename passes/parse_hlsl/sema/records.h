// Structs and enums.

#ifndef PASSES_PARSE_HLSL_SEMA_RECORDS_H_
#define PASSES_PARSE_HLSL_SEMA_RECORDS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "passes/parse_hlsl/sema/sema.h"
#include "passes/parse_hlsl/sema/written.h"

namespace weft::hlsl {

UserRecord& NewRecord(Sema& sema, const std::string& name, Position at, Scope* parent);

// The struct that `struct name {` defines, or with `only_declares`, that `struct name;` declares.
// The name may be null.
UserRecord& DeclareRecord(Sema& sema, const Name* name, Position at, bool only_declares);
// `struct name variable;` declares the struct if it is new.
void MentionRecord(Sema& sema, const Name* name, Position at);
// The struct that `type` is, if it awaits its definition; otherwise null.
UserRecord* AsUndefinedRecord(const Type* type);

// `read` reads the bases and the members. The methods' bodies are checked after that.
void DefineRecord(Sema& sema, UserRecord& record, llvm::function_ref<void()> read);
void AddBase(Sema& sema, UserRecord& record, const Type* base, Position at);
void AddField(Sema& sema, UserRecord& record, Variable& variable, std::optional<int64_t> bit_width);
// After a declaration of nothing but `type`. In a struct, `struct { int a; };` is a field without a
// name, whose members are named as the outer struct's.
void AddIfAnonymous(Sema& sema, const Type* type);

// The name and the underlying type may be null. `read` reads the enumerators.
UserRecord& DefineEnum(Sema& sema, const Name* name, Position at, const Type* base, bool is_scoped,
                       llvm::function_ref<void(UserRecord&)> read);
// Without a value, it is the one after `previous`, or zero if that is null.
Variable& AddEnumerator(Sema& sema, UserRecord& record, const Declarator& declarator, Expr* value,
                        const Variable* previous, bool is_scoped);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_RECORDS_H_
