package dev.freshet.loadtests.web;

import java.util.List;
import java.util.stream.IntStream;

/// The text of an invented web. A page's address and title depend only on its site and number.
final class Pages {
  static final int SITES = 5000;
  static final int PER_SITE = 2000;

  private static final int WORDS = 20_000;
  private static final List<String> SYLLABLES =
      split(
          "ka ren to mi sol ar be lin do pra es tun ver cho il ga nor fe qui us ble wa sti om"
              + " hy jo zen ex cru pha");
  private static final List<String> SECTIONS =
      split("news products blog search video forum cart account checkout help docs jobs");
  private static final List<String> KINDS =
      split("News Review Sale Photos Guide Prices Forum Video");
  private static final List<String> DOMAINS = split("example test invalid");

  private final List<String> words = IntStream.range(0, WORDS).mapToObj(Pages::word).toList();

  static List<String> split(String values) {
    return List.of(values.split(" "));
  }

  private static String word(int rank) {
    Dice dice = new Dice(rank);
    StringBuilder word = new StringBuilder();
    for (int syllables = 2 + dice.below(3); syllables > 0; syllables--) {
      word.append(SYLLABLES.get(dice.below(SYLLABLES.size())));
    }
    return word.toString();
  }

  StringBuilder url(StringBuilder out, int site, int page) {
    Dice dice = new Dice((long) site * PER_SITE + page);
    out.append(site % 7 == 6 ? "http://" : "https://").append(site % 3 == 0 ? "www." : "");
    out.append(words.get(site)).append(site).append('.');
    out.append(DOMAINS.get(site % DOMAINS.size())).append('/');
    out.append(dice.zipf(SECTIONS)).append('/');
    return words(out, dice, 3 + dice.below(6), '-').append('-').append(page).append(".html");
  }

  /// One in twenty has letters outside ASCII.
  StringBuilder title(StringBuilder out, int site, int page) {
    Dice dice = new Dice(~((long) site * PER_SITE + page));
    words(out.append(dice.zipf(KINDS)).append(": "), dice, 2 + dice.below(4), ' ');
    out.append(dice.percent(5) ? " — обзор " : " - ");
    return out.append(dice.zipf(KINDS));
  }

  StringBuilder phrase(StringBuilder out, int number, char separator) {
    Dice dice = new Dice(Dice.id(number));
    return words(out, dice, 2 + dice.below(3), separator);
  }

  private StringBuilder words(StringBuilder out, Dice dice, int count, char separator) {
    out.append(dice.zipf(words));
    for (int i = 1; i < count; i++) {
      out.append(separator).append(dice.zipf(words));
    }
    return out;
  }
}
