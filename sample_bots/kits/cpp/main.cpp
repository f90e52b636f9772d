// Talks to the referee, so that strategy.cpp only has to play Spades. No need to edit this.
#include <unistd.h>

#include <cstdio>
#include <iostream>

#include "spades.hpp"

using namespace spades;

namespace {

// One JSON value. It points into the line that it was parsed from. What is missing reads as null.
struct Json {
    std::string_view text = "null";
    std::vector<Json> parts;  // an array's items, or an object's keys and values by turns

    // Takes one value off the front of `rest`.
    static Json parse(std::string_view& rest) {
        const auto skip_marks = [&] {
            rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r,:"), rest.size()));
        };
        skip_marks();
        const std::string_view start = rest;
        Json json;
        if (rest.at(0) == '{' || rest.at(0) == '[') {
            rest.remove_prefix(1);
            for (skip_marks(); rest.at(0) != '}' && rest.at(0) != ']'; skip_marks())
                json.parts.push_back(parse(rest));
            rest.remove_prefix(1);
        } else if (rest.at(0) == '"') {
            std::size_t end = 1;
            while (rest.at(end) != '"') end += rest[end] == '\\' ? 2 : 1;
            rest.remove_prefix(end + 1);
        } else {
            rest.remove_prefix(std::min(rest.find_first_of(" \t\r,]}"), rest.size()));
        }
        json.text = start.substr(0, start.size() - rest.size());
        return json;
    }

    bool is_null() const { return text == "null"; }

    // The protocol's own strings never need unescaping.
    std::string_view word() const { return text.substr(1, text.size() - 2); }

    const Json& operator[](std::string_view key) const {
        static const Json null;
        for (std::size_t i = 1; i < parts.size(); i += 2)
            if (parts[i - 1].word() == key) return parts[i];
        return null;
    }
};

// Each `read` fills in a value of its own type.
void read(const Json& json, int& into) { into = std::stoi(std::string(json.text)); }
void read(const Json& json, unsigned& into) { into = std::stoul(std::string(json.text)); }
void read(const Json& json, double& into) { into = std::stod(std::string(json.text)); }
void read(const Json& json, bool& into) { into = json.text == "true"; }
void read(const Json& json, std::string& into) { into = json.word(); }
void read(const Json& json, Card& into) { into = Card::parse(json.word()); }

template <typename T>
void read(const Json& json, std::optional<T>& into) {
    into.reset();
    if (!json.is_null()) read(json, into.emplace());
}

template <typename T>
void read(const Json& json, std::vector<T>& into) {
    into.clear();
    for (const Json& item : json.parts) read(item, into.emplace_back());
}

void read(const Json& json, Trick& trick) {
    if (json.is_null()) return;
    read(json["leader"], trick.leader);
    read(json["cards"], trick.cards);
    read(json["winner"], trick.winner);
}

void read(const Json& json, Rules& rules) {
    read(json["players"], rules.players);
    read(json["target"], rules.target);
    read(json["max_hands"], rules.max_hands);
    read(json["time_limit_s"], rules.time_limit_s);
    read(json["mercy"], rules.mercy);
    read(json["nil"], rules.nil);
    read(json["double_nil"], rules.double_nil);
    read(json["failed_nil_tricks"], rules.failed_nil_tricks);
    read(json["bag_limit"], rules.bag_limit);
    read(json["bag_penalty"], rules.bag_penalty);
    read(json["blind_nil"], rules.blind_nil);
    read(json["blind_nil_behind"], rules.blind_nil_behind);
    read(json["jokers"], rules.jokers);
    read(json["deuces"], rules.deuces);
    read(json["bidding"], rules.bidding);
    read(json["min_team_bid"], rules.min_team_bid);
    read(json["ten_for_200"], rules.ten_for_200);
    read(json["nil_pass"], rules.nil_pass);
    read(json["blind_nil_pass"], rules.blind_nil_pass);
    read(json["break_spades"], rules.break_spades);
}

void read_deck(const Json& deck) {
    Card::spade_ranks = Card::ranks;
    bool above_ace = false;
    for (const Json& card : deck.parts) {
        if (above_ace) Card::spade_ranks += card.word().at(0);
        above_ace |= card.word() == "AS";
    }
}

void read(const Json& json, Request& request) {
    const std::string_view type = json["type"].word();
    request.passing = type == "pass";
    if (request.passing || type == "play") read(json["legal"], request.legal);
    if (type == "bid") read(json["legal"], request.legal_bids);
    read(json["passed"], request.passed);
    read(json["received"], request.received);
    read(json["seat"], request.seat);
    read(json["dealer"], request.dealer);
    read(json["hand_number"], request.hand_number);
    read(json["time_ms"], request.time_ms);
    read(json["bank_ms"], request.bank_ms);
    read(json["seed"], request.seed);
    read(json["scores"], request.scores);
    read(json["bags"], request.bags);
    read(json["hand"], request.hand);
    read(json["bids"], request.bids);
    read(json["blind"], request.blind);
    read(json["taken"], request.taken);
    read(json["tricks"], request.tricks);
    read(json["trick"], request.trick);
    read(json["spades_broken"], request.spades_broken);
    read(json["card"], request.card);
    read(json["discards"], request.discards);
}

// The length of the character that `text` starts with, or 0 if that is not UTF-8.
std::size_t character_length(std::string_view text) {
    const unsigned char lead = text.front();
    if (lead < 0x80) return 1;
    const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
    char32_t code = lead & (0x7F >> length);
    for (const unsigned char byte : text.substr(1, length - 1)) {
        if ((byte & 0xC0) != 0x80) return 0;
        code = code << 6 | (byte & 0x3F);
    }
    constexpr char32_t least[] = {0x80, 0x800, 0x10000};
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < least[length - 2] || code > 0x10FFFF || surrogate ? 0 : length;
}

// The first 200 characters, as a JSON string.
std::string quote(std::string_view text) {
    std::string json = "\"";
    for (int count = 0; count < 200 && !text.empty(); count++) {
        const std::size_t length = character_length(text);
        const unsigned char lead = text.front();
        if (length == 0) {
            json += '?';  // broken UTF-8 would be a fault
        } else if (lead < ' ' || lead == '"' || lead == '\\') {
            constexpr std::string_view digits = "0123456789abcdef";
            json += {'\\', 'u', '0', '0', digits[lead / 16], digits[lead % 16]};
        } else {
            json += text.substr(0, length);
        }
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return json + '"';
}

// The reply's fields after `id`.
std::string answer(const Json& message, const Rules& rules) {
    const std::string_view type = message["type"].word();
    if (type != "bid" && type != "play" && type != "pass" && type != "blind" && type != "draw")
        return "\"move\":" + std::string(message["legal"].parts.at(0).text);
    Request request;
    request.rules = rules;
    read(message, request);
    std::string fields = "\"move\":";
    if (type == "bid") fields += std::to_string(bid(request));
    else if (type == "play" || type == "pass") fields += quote(play(request).text());
    else if (type == "blind") fields += quote(blind(request) ? "blind_nil" : "look");
    else fields += quote(draw(request) ? "keep" : "discard");
    if (!request.note.empty()) fields += ",\"note\":" + quote(request.note);
    return fields;
}

}  // namespace

int main() {
    // Replies get standard output to themselves, and std::cout and printf go to the log.
    std::FILE* replies = fdopen(dup(STDOUT_FILENO), "w");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    std::cout << std::unitbuf;

    Rules rules;
    for (std::string line; std::getline(std::cin, line);) {
        std::string_view rest = line;
        const Json message = Json::parse(rest);
        if (!message["legal"].is_null()) {
            const std::string id(message["id"].text);
            std::fprintf(replies, "{\"id\":%s,%s}\n", id.c_str(), answer(message, rules).c_str());
            std::fflush(replies);
        } else if (message["type"].word() == "game_start") {
            read(message["rules"], rules);
            read_deck(message["deck"]);
        }
    }
}
