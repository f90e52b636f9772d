#include "policy.h"

#include "bid_facts.h"
#include "card_facts.h"

INLINE void form_opinion(const Hand *hand, Opinion *opinion, Trace *trace, bool is_play) {
    Network net = {
        .best = INT_MIN, .scale = points_scale(is_play), .opinion = opinion, .trace = trace};
    if (is_play) describe_play(&net, hand);
    else describe_before_play(&net, hand);
    opinion->count = net.count;
    opinion->favourite = net.favourite;
    if (trace) trace->worth = net.position.worth;
}

INLINE void weigh_inline(const Hand *hand, Opinion *opinion) {
    if (hand->kind == PLAY) form_opinion(hand, opinion, 0, true);
    else form_opinion(hand, opinion, 0, false);
}

INLINE void play_out_inline(Hand *hand) {
    Opinion opinion;
    while (hand->kind != PLAY) {
        weigh(hand, &opinion);
        move_before_play(hand, opinion.options[opinion.favourite].move);
    }
    while (hand->tricks_left) {
        form_opinion(hand, &opinion, 0, true);
        play_card(hand, opinion.options[opinion.favourite].move);
    }
}

/* Nearly all of the time is spent in these two. So they are compiled a second time for the wider
 * instructions that most x86 processors have, which give the same answers sooner. */
#if defined(__x86_64__) && defined(__linux__)
#define WIDE __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt")))
#define IS_WIDE (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
#else
#define WIDE
#define IS_WIDE false
#endif

WIDE static void weigh_wide(const Hand *hand, Opinion *opinion) { weigh_inline(hand, opinion); }
WIDE static void play_out_wide(Hand *hand) { play_out_inline(hand); }

void weigh(const Hand *hand, Opinion *opinion) {
    if (IS_WIDE) weigh_wide(hand, opinion);
    else weigh_inline(hand, opinion);
}

void play_out(Hand *hand) {
    if (IS_WIDE) play_out_wide(hand);
    else play_out_inline(hand);
}

#ifdef TRAINING
void weigh_and_trace(const Hand *hand, Opinion *opinion, Trace *trace) {
    trace->fact_count = 0;
    form_opinion(hand, opinion, trace, hand->kind == PLAY);
}
#endif
