"""What a call costs, where its price is known."""

from figloop.configs.model_list import ModelEntry
from figloop.records import Usage


def priced(usage: Usage, entry: ModelEntry | None, address: str) -> Usage:
    """At list price: discounts for cached prompts are left out."""
    if entry and entry.price and len(entry.price) == 2:
        dollars = (entry.price[0] * usage.prompt_tokens + entry.price[1] * usage.completion_tokens) / 1000
    elif entry and address.startswith("https:"):  # A local server is spared the import.
        import genai_prices

        tokens = genai_prices.Usage(input_tokens=usage.prompt_tokens, output_tokens=usage.completion_tokens)
        try:
            dollars = float(genai_prices.calc_price(tokens, entry.model, provider_api_url=address).total_price)
        except LookupError:
            return usage
    else:
        return usage
    return usage.model_copy(update={"priced_calls": usage.calls, "dollars": dollars}) if usage.tokens else usage
