// Runs the instances of modules that Verilator has compiled apart from the test bench.
//
// An instance *sleeps* from a clock edge that changes none of its state, until an input changes. No edge can change it then.

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace kerf {
namespace {

// Room for a copy of any instance's state or outputs.
char* copy = nullptr;
std::size_t copy_bytes = 0;

// The logic of all the edges so far. It is told each time that it has grown by so much.
Word work = 0;
constexpr int WORK_BITS = 32;

// The edges with steady inputs before the state is compared, so that comparing takes less time than they do.
std::size_t least_patience(const Block& block) { return 3 + block.state_bytes / 4096; }

void wake(Block& block) {
    block.is_asleep = false;
    block.patience = block.edges_left = least_patience(block);
    block.version++;
}

bool are_same(const Word* ours, const Word* theirs, std::size_t count) {
    Word difference = 0;
    for (std::size_t index = 0; index < count; index++) difference |= ours[index] ^ theirs[index];
    return difference == 0;
}

// Sets `inputs`, and lets them in by `strobe`. That must change neither the registered outputs nor those in `steady`.
[[gnu::noinline]] void load(Block& block, Words inputs, const Word* values, std::uint8_t* strobe, Words steady) {
    const Words registered = block.registered;
    Word* before = reinterpret_cast<Word*>(copy);
    std::memcpy(before, registered.first, registered.count * sizeof(Word));
    std::memcpy(before + registered.count, steady.first, steady.count * sizeof(Word));
    std::memcpy(inputs.first, values, inputs.count * sizeof(Word));
    *block.clk = 0;
    *strobe ^= 1;
    block.eval(block.model);
    if (!are_same(before, registered.first, registered.count)
        || !are_same(before + registered.count, steady.first, steady.count)) {
        std::printf("%%Error: an output of %s follows an input at once, where Kerf found a register\n", block.module);
        std::exit(1);
    }
    wake(block);
}

[[gnu::noinline]] void edge(Block& block) {
    const bool is_watched = --block.edges_left == 0;
    if (is_watched) std::memcpy(copy, block.state, block.state_bytes);
    if (*block.clk) {
        *block.clk = 0;
        block.eval(block.model);
    }
    *block.clk = 1;
    block.eval(block.model);
    block.version++;
    if ((work + block.logic) >> WORK_BITS != work >> WORK_BITS) std::printf("kerf-work %llu\n", 0ull + work + block.logic);
    work += block.logic;
    if (is_watched) {
        block.is_asleep = std::memcmp(copy, block.state, block.state_bytes) == 0;
        if (block.patience < 32 * least_patience(block)) block.patience *= 2;
        block.edges_left = block.patience;
    }
}

// Runs the initial blocks of a new instance, with its inputs low.
Word start(Block* block, const char* module) {
    if (block->state_bytes > copy_bytes) copy = static_cast<char*>(std::realloc(copy, copy_bytes = block->state_bytes));
    block->module = module;
    for (Words inputs : {block->sampled, block->leading}) std::memset(inputs.first, 0, inputs.count * sizeof(Word));
    *block->clk = *block->sample = *block->lead = 0;
    block->eval(block->model);
    *block->sample = *block->lead = 1;
    block->eval(block->model);
    wake(*block);
    return reinterpret_cast<Word>(block);
}

}  // namespace

std::uint32_t step(Word handle, std::initializer_list<Word> sampled) {
    Block& block = *reinterpret_cast<Block*>(handle);
    if (!are_same(block.sampled.first, sampled.begin(), sampled.size()))
        load(block, block.sampled, sampled.begin(), block.sample, block.following);
    if (!block.is_asleep) edge(block);
    return block.version;
}

std::uint32_t follow(Word handle, std::uint32_t, std::initializer_list<Word> leading) {
    Block& block = *reinterpret_cast<Block*>(handle);
    if (!are_same(block.leading.first, leading.begin(), leading.size()))
        load(block, block.leading, leading.begin(), block.lead, {block.following.first, 0});
    return block.version;
}

}  // namespace kerf
