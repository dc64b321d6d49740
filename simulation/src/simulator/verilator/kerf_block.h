// What a test bench calls to run the modules that Verilator has compiled apart from it.

#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace kerf {

// Each port takes one or more of these.
using Word = std::uint64_t;

struct Words {
    Word* first;
    std::size_t count;
};

// One instance of a module, in its shell.
struct Block {
    Words sampled, leading, registered, following;
    std::uint8_t *clk, *sample, *lead;
    // All that the model remembers.
    const void* state;
    std::size_t state_bytes;
    void (*eval)(void*);
    void* model;
    // The size of its logic, as a measure of the work in a clock edge.
    Word logic;

    const char* module;
    // It changes whenever an output may have.
    std::uint32_t version;
    bool is_asleep;
    std::size_t patience, edges_left;
};

// A new instance of the module whose name has `hash`.
Word make(Word hash);
// Each of these gives an instance some inputs, and returns its version. A step is a rising edge of its clock.
std::uint32_t step(Word block, std::initializer_list<Word> sampled);
std::uint32_t follow(Word block, std::uint32_t version, std::initializer_list<Word> leading);

}  // namespace kerf

// The version only tells Verilator when to read a word again.
#define KERF_OUTPUT(block, version, kind, index) (reinterpret_cast<kerf::Block*>(block)->kind.first[index])

#define KERF_WORDS(ports) kerf::Words{&ports[0], sizeof ports / sizeof(kerf::Word)}

// Defines the function that makes an instance of `Model`, which would set the time unit of the test bench's context.
#define KERF_BLOCK(Model, logic)                                                                              \
    kerf::Block* Model##_new() {                                                                              \
        VerilatedContext* context = Verilated::threadContextp();                                              \
        const int unit = context->timeunit(), precision = context->timeprecision();                           \
        Model* model = new Model{context, "block"};                                                           \
        context->timeunit(unit);                                                                              \
        context->timeprecision(precision);                                                                    \
        return new kerf::Block{KERF_WORDS(model->kerf_sampled), KERF_WORDS(model->kerf_leading),              \
                               KERF_WORDS(model->kerf_registered), KERF_WORDS(model->kerf_following),         \
                               &model->kerf_clk, &model->kerf_sample, &model->kerf_lead,                      \
                               model->rootp->vlSymsp, sizeof *model->rootp->vlSymsp,                          \
                               [](void* own) { static_cast<Model*>(own)->eval(); }, model, logic};            \
    }
