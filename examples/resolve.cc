// Reads a WGSL call from each line of standard input, and prints its result type or why it is refused.
//
//     g++ -std=c++17 -Igolden/wgsl examples/resolve.cc golden/wgsl/intrinsic/*.cc -o resolve
//     echo 'clamp(vec3<f32>, vec3<fa>, vec3<ia>)' | ./resolve

#include <iostream>
#include <string>

#include "intrinsic/table.h"

using namespace lang::wgsl::intrinsic;

// Prints one line, and returns whether the call resolved.
static bool Answer(const std::string& line) {
    ParseError error;
    const std::optional<ParsedCall> call = ParseCall(line, &error);
    if (!call) {
        std::cout << "error: " << error.message << '\n';
        return false;
    }
    const Resolution resolution = Resolve(call->callee, call->explicits, call->arguments);
    if (!resolution) {
        std::cout << "error: " << resolution.Summary(Notation::kDefinition) << '\n';
        return false;
    }
    const Type* result = resolution->Result();
    std::cout << (result ? result->Text(Notation::kDefinition) : "void") << '\n';
    return true;
}

int main() {
    bool are_all_accepted = true;
    for (std::string line; std::getline(std::cin, line);) {
        are_all_accepted &= Answer(line);
    }
    return are_all_accepted ? 0 : 1;
}
