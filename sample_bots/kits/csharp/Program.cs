// Talks to the referee, so that Strategy.cs only has to play Spades. No need to edit this.

using System.Text.Json;
using System.Text.Json.Serialization;

namespace Spades;

static class Program
{
    const int LongestNote = 200;

    static readonly JsonSerializerOptions Json = new()
    {
        PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower,
        DefaultIgnoreCondition = JsonIgnoreCondition.WhenWritingNull,
        Converters = { new CardConverter() },
    };

    static void Main(string[] args)
    {
        if (args is ["test"])
        {
            StrategyTests.Run();
            return;
        }

        // Replies get standard output to themselves, and Console.WriteLine goes to the log.
        var replies = Console.Out;
        Console.SetOut(Console.Error);

        var strategy = new Strategy();
        var rules = new Rules();
        while (Console.ReadLine() is string line)
        {
            using var document = JsonDocument.Parse(line);
            var message = document.RootElement;
            if (message.TryGetProperty("legal", out _))
            {
                replies.WriteLine(JsonSerializer.Serialize(Answer(message, rules, strategy), Json));
            }
            else if (message.GetProperty("type").ValueEquals("game_start"))
            {
                rules = Read<Rules>(message.GetProperty("rules"));
                var high = Read<string[]>(message.GetProperty("deck")).SkipWhile(card => card != "AS");
                Card.AboveAce = string.Concat(high.Skip(1).Select(card => card[0]));
            }
        }
        Environment.Exit(0); // even if the strategy left a thread running
    }

    static Reply Answer(JsonElement message, Rules rules, Strategy strategy)
    {
        long id = message.GetProperty("id").GetInt64();
        string? type = message.GetProperty("type").GetString();
        var legal = message.GetProperty("legal");
        if (type is not ("bid" or "play" or "pass" or "blind" or "draw"))
        {
            return new Reply(id, legal[0], null);
        }

        var request = Read<Request>(message);
        request.Rules = rules;
        request.Passing = type == "pass";
        request.LegalBids = type == "bid" ? Read<List<int>>(legal) : [];
        request.Legal = type is "play" or "pass" ? Read<List<Card>>(legal) : [];
        object move = type switch
        {
            "bid" => strategy.Bid(request),
            "blind" => strategy.Blind(request) ? "blind_nil" : "look",
            "draw" => strategy.Draw(request) ? "keep" : "discard",
            _ => strategy.Play(request),
        };
        var note = request.Note?.EnumerateRunes().Take(LongestNote);
        return new Reply(id, move, note is null ? null : string.Concat(note));
    }

    static T Read<T>(JsonElement json) => json.Deserialize<T>(Json)!;

    record Reply(long Id, object Move, string? Note);

    class CardConverter : JsonConverter<Card>
    {
        public override Card Read(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options) =>
            Card.Parse(reader.GetString()!);

        public override void Write(Utf8JsonWriter writer, Card card, JsonSerializerOptions options) =>
            writer.WriteStringValue(card.ToString());
    }
}
