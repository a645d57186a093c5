// Prints all that the generated C++ knows of each call on standard input, as describe.rs does.
// It aborts if resolving a call, or reading what it resolved to, allocates.

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "out/intrinsic/resolver.h"

using namespace any::intrinsic;

// The address sanitizer calls this on each allocation.
static size_t allocations = 0;
extern "C" void __sanitizer_malloc_hook(const volatile void*, size_t) {
    allocations++;
}

static std::string Text(const Type* type) {
    return type ? type->Text(Notation::kDefinition) : "void";
}

static std::string Text(Attributes all) {
    std::string text;
    for (size_t index = 0; index < all.size(); index++) {
        text += "@" + std::string(all[index].name) + "(" + std::string(*all.Get(all[index].name)) + ")";
    }
    return text;
}

static std::string Chosen(const Resolved& it) {
    std::string line = Text(it.Result()) + "\t" + it.Signature(Notation::kDefinition) + "\t", stages;
    for (std::string_view stage : StageNames()) {
        stages += it.IsAllowedIn(stage) ? (stages.empty() ? "" : ";") + std::string(stage) : "";
    }
    line += stages + "\t" + std::to_string(it.OverloadIndex()) + " " + it.Signature();
    for (size_t index = 0; index < it.ParameterCount(); index++) {
        const Parameter each = it.ParameterAt(index);
        line += " " + std::string(each.name) + ":" + Text(&each.type) + ":" + std::to_string(each.rank) +
                (each.is_const ? ":1" : ":0") + Text(each.attributes);
    }
    for (size_t index = 0; index < it.BindingCount(); index++) {
        const Binding each = it.BindingAt(index);
        line += " " + std::string(each.name) + "=" + Text(each.value ? &*each.value : nullptr);
    }
    for (bool flag : {it.IsConst(), it.MustUse(), it.IsMemberFunction(), it.IsDeprecated()}) {
        line += flag ? " 1" : " 0";
    }
    return line + " " + std::string(it.Evaluator()) + Text(it.GetAttributes());
}

static std::string Describe(const std::string& line) {
    ParseError error;
    const std::optional<ParsedCall> call = ParseCall(line, &error);
    if (!call) {
        return "error: " + error.message + "\t" + std::to_string(error.start) + ".." +
               std::to_string(error.end) + (error.is_unknown_callee ? " 1" : " 0");
    }
    const size_t before = allocations;
    const Resolution it = Resolve(call->callee, call->explicits, call->arguments);
    if (it && it->ParameterCount() > 0 && it->BindingCount() > 0) {
        it->ParameterAt(0), it->BindingAt(0), it->IsAllowedIn("compute");
    }
    // None at all would mean that the hook is not called.
    if (allocations != before || allocations == 0) {
        std::abort();
    }
    return it ? Chosen(*it) : "error: " + it.Summary(Notation::kDefinition) + "\t" + it.Message();
}

int main() {
    for (std::string line; std::getline(std::cin, line);) {
        line = Describe(line);
        std::replace(line.begin(), line.end(), '\n', '|');
        std::cout << line << '\n';
    }
}
