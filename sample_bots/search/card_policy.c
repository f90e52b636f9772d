#include "card_policy.h"

#include <math.h>

enum { NOT_NIL, LIVE_NIL, DEAD_NIL };
static const Row ZERO;

static int nil_state(const Hand *hand, int seat) {
    const Tally *tally = &hand->tally;
    if (tally->bids[seat] != NIL) return NOT_NIL;
    bool shares_fate = is_double_nil(hand->game, tally, team_of(seat));
    return tally->taken[seat] || (shares_fate && tally->taken[partner_of(seat)]) ? DEAD_NIL
                                                                                 : LIVE_NIL;
}

/* Bits for the left opponent, the partner and the right opponent. */
static unsigned others_void(const Hand *hand, int suit) {
    unsigned twice_round = hand->voids[suit] | hand->voids[suit] << SEATS;
    return twice_round >> (hand->turn + 1) & 7;
}

static int owes(const Hand *hand, int seat) {
    return clamp(hand->tally.bids[seat] - hand->tally.taken[seat] + 1, 0, 5);
}

/* How many of `mine` are higher than every card of `out`. */
static int masters(unsigned mine, unsigned out) {
    return length(mine >> highest(out << 1 | 1));
}

static int find_options(const Hand *hand, CardOption *options) {
    Cards live = hand->unplayed | (hand->place ? only(hand->best) : 0);
    Cards dividers = (live & ~hand->held[hand->turn]) | ~whole_deck;
    int count = 0;
    for (Cards rest = playable(hand); rest; count++) {
        Card card = lowest(rest);
        Cards above = dividers >> card; /* none above the top of 16 spades */
        Cards run = above ? rest & (only(card + lowest(above)) - 1) : rest;
        options[count].card = card;
        options[count].run = run;
        rest ^= run;
    }
    return count;
}

/* Returns which nil matters most, from 0 for none to 5. */
static int describe_table(const Hand *hand, CardOpinion *opinion) {
    const CardWeights *w = &weights.card;
    const Game *game = hand->game;
    int seat = hand->turn, team = team_of(seat), left = hand->tricks_left;
    Cards mine = hand->held[seat], out = hand->unplayed & ~mine;
    int own_nil = nil_state(hand, seat), partner_nil = nil_state(hand, partner_of(seat));
    int left_nil = nil_state(hand, left_of(seat)), right_nil = nil_state(hand, right_of(seat));
    int own_need = tricks_needed(game, &hand->tally, team);
    int their_need = tricks_needed(game, &hand->tally, !team);
    unsigned spades = holding(mine, SPADES), spades_out = holding(out, SPADES);

    int side_masters = 0;
    for (int suit = 0; suit < SPADES; suit++)
        side_masters += min(masters(holding(mine, suit), holding(out, suit)), 2);

    int winner = 0, trumps = 0, above_best = 0, led_voids = 0;
    if (hand->place) {
        winner = (hand->winner - seat) & 3;
        trumps = (suit_of(hand->best) == SPADES) + (hand->led == SPADES);
        above_best = 1 + min(length(holding(out, suit_of(hand->best)) >> rank_of(hand->best)), 3);
        led_voids = others_void(hand, hand->led) & 3;
    }

    const Row **fact = opinion->table_facts;
    *fact++ = &w->trick[hand->place][winner][trumps];
    *fact++ = &w->own_nils[own_nil][partner_nil][game->rules.failed_nil_tricks_count];
    *fact++ = &w->their_nils[left_nil][right_nil][game->rules.failed_nil_tricks_count];
    *fact++ = &w->own_need[clamp(own_need, 0, 8)];
    *fact++ = &w->their_need[clamp(their_need, 0, 8)];
    *fact++ = &w->own_slack[clamp(left - own_need + 1, 0, 7)];
    *fact++ = &w->their_slack[clamp(left - their_need + 1, 0, 7)];
    *fact++ = &w->tricks_left[left];
    *fact++ = &w->bags[bag_pressure(game, team)][bag_pressure(game, !team)];
    *fact++ = &w->partner_owes[owes(hand, partner_of(seat))];
    *fact++ = &w->left_owes[owes(hand, left_of(seat))];
    *fact++ = &w->right_owes[owes(hand, right_of(seat))];
    *fact++ = &w->spades[min(length(spades), 5)][min(masters(spades, spades_out), 2)];
    *fact++ = &w->spades_out[min(length(spades_out), 9)];
    *fact++ = &w->spade_voids[others_void(hand, SPADES)];
    *fact++ = &w->side_masters[min(side_masters, 4)];
    *fact++ = &w->threat[above_best][led_voids];

    int nils = own_nil == LIVE_NIL       ? 1
               : partner_nil == LIVE_NIL ? 2
                                         : (left_nil == LIVE_NIL) + 2 * (right_nil == LIVE_NIL);
    if (nils && own_nil != LIVE_NIL && partner_nil != LIVE_NIL) nils += 2;
    bool tight = left - max(own_need, 0) - max(their_need, 0) <= 1;
    opinion->output_facts[0] = &w->by_nils[nils][hand->place];
    opinion->output_facts[1] =
        &w->by_needs[bags_cost(&game->rules)][own_need > 0][their_need > 0][tight];
    return nils;
}

static void describe_suit(const Hand *hand, int suit, const Row **fact) {
    const CardWeights *w = &weights.card;
    unsigned mine = holding(hand->held[hand->turn], suit), live = holding(hand->unplayed, suit);
    bool trump = suit == SPADES;
    int use = hand->place ? 1 + (suit != hand->led) : 0; /* lead, follow, or neither */

    /* Which of the suit's highest live cards are mine, and which of its lowest. */
    unsigned top = 0, bottom = 0;
    for (unsigned rest = mine; rest; rest &= rest - 1) {
        int above = length(live >> lowest(rest)) - 1;
        top |= 1u << above;
        bottom |= 1u << (length(live) - 1 - above);
    }
    *fact++ = &w->suit_length[trump][use][min(length(mine), 6) - 1];
    *fact++ = &w->suit_out[trump][min(length(live ^ mine), 9)];
    *fact++ = &w->suit_voids[trump][others_void(hand, suit)];
    *fact++ = &w->top[trump][top & 15];
    *fact++ = &w->bottom[trump][bottom & 15];
}

static void describe_card(const Hand *hand, int nils, CardOption *option) {
    const CardWeights *w = &weights.card;
    int suit = suit_of(option->card), rank = rank_of(option->card);
    unsigned mine = holding(hand->held[hand->turn], suit), run = holding(option->run, suit);
    unsigned out = holding(hand->unplayed, suit) ^ mine, lower = (1u << rank) - 1;
    unsigned mine_above = mine & ~run & ~lower, mine_below = mine & lower;
    int above = length(out >> rank);
    bool trump = suit == SPADES, follows = !hand->place || suit == hand->led;

    unsigned winners = mine;
    if (hand->place && suit == suit_of(hand->best)) winners &= ~0u << rank_of(hand->best);
    else if (hand->place && !trump) winners = 0;
    bool wins = winners & run;
    bool only_just = wins ? !(mine_below & winners) : !(mine_above & ~winners);

    const Row **fact = option->facts;
    *fact++ = &w->above[trump][wins][min(above, 7)];
    *fact++ = &w->below[trump][min(length(out & lower), 7)];
    *fact++ = &w->role[wins][only_just][!mine_above][!mine_below];
    *fact++ = &w->run[min(length(run), 3) - 1][min(length(mine_above), 2)]
                     [min(length(mine_below), 2)];
    *fact++ = &w->effect[hand->place][wins][follows][!above];
    *fact++ = &w->nil_effect[nils][hand->place][wins];
}

void weigh_cards(const Hand *hand, CardOpinion *opinion) {
    opinion->count = find_options(hand, opinion->options);
    opinion->options[0].score = 0;
    if (opinion->count == 1) return;

    int nils = describe_table(hand, opinion), suit = -1;
    Row table_sum, suit_sum;
    add_rows(&table_sum, &ZERO, opinion->table_facts, TABLE_FACTS);
    add_rows(&opinion->output_weights, &ZERO, opinion->output_facts, OUTPUT_FACTS);
    for (int i = 0; i < opinion->count; i++) {
        CardOption *option = &opinion->options[i];
        if (i == 0 || suit_of(option->card) != suit) {
            suit = suit_of(option->card);
            describe_suit(hand, suit, opinion->suit_facts[suit]);
            add_rows(&suit_sum, &table_sum, opinion->suit_facts[suit], SUIT_FACTS);
        }
        describe_card(hand, nils, option);
        add_rows(&option->sum, &suit_sum, option->facts, CARD_FACTS);
        option->score = output(&option->sum, &opinion->output_weights);
    }
}

static const CardOption *favourite(const CardOpinion *opinion) {
    const CardOption *best = opinion->options;
    for (int i = 1; i < opinion->count; i++)
        if (opinion->options[i].score > best->score) best = &opinion->options[i];
    return best;
}

void card_chances(const CardOpinion *opinion, float sharpness, float *chances) {
    float top = favourite(opinion)->score, total = 0;
    for (int i = 0; i < opinion->count; i++) {
        chances[i] = expf(fmaxf(sharpness * (opinion->options[i].score - top), -30));
        total += chances[i];
    }
    for (int i = 0; i < opinion->count; i++) chances[i] /= total;
}

Card favourite_card(const Hand *hand) {
    CardOpinion opinion;
    weigh_cards(hand, &opinion);
    return favourite(&opinion)->card;
}
