// Times the generated C++ on the calls of standard input, as main.rs times the Rust.
// Prints the nanoseconds for one call, and how many calls resolved.

#include <algorithm>
#include <chrono>
#include <iostream>

#include "intrinsic/resolver.h"

using namespace lang::wgsl::intrinsic;

struct Prepared {
    char keyword;
    std::string name;
    ParsedCall call;
};

int main(int, char** arguments) {
    std::vector<Prepared> calls;
    for (std::string line; std::getline(std::cin, line);) {
        const size_t start = line.find(' ') + 1;
        calls.push_back({line[0], line.substr(start, line.find_first_of(" (", start) - start), *ParseCall(line)});
    }
    calls = std::vector(calls);
    std::chrono::duration<double, std::nano> best = std::chrono::hours(1);
    size_t resolved = 0;
    for (int round = std::stoi(arguments[1]); round > 0; round--) {
        const auto start = std::chrono::steady_clock::now();
        resolved = 0;
        for (const Prepared& each : calls) {
            const Callee callee = each.keyword == 'f'   ? *FindFunction(each.name)
                                  : each.keyword == 'c' ? *FindConstructor(each.name)
                                                        : each.call.callee;
            const Resolution it = Resolve(callee, each.call.explicits, each.call.arguments);
            // As with Rust's black_box, the compiler must take it that the whole answer is read.
            asm volatile("" : : "r"(&it) : "memory");
            resolved += it ? 1 : 0;
        }
        best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
    }
    std::cout << best.count() / calls.size() << ' ' << resolved << '\n';
}
