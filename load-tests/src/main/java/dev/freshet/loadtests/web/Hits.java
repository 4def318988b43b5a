package dev.freshet.loadtests.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;

/// Generates page views in order of time, as a server logs them: the visits that are under way
/// interleave, and a few sites, pages, visitors and phrases take much of the traffic.
final class Hits {
  static final String COLUMNS =
      """
      hit_id INT64, event_time TIMESTAMP, event_date DATE, site_id INT64, session_id INT64,
      visitor_id INT64, client_ip INT64, region_id INT64, country STRING, browser STRING,
      device STRING, screen_width INT64, user_agent STRING, url STRING, title STRING,
      referrer STRING, search_phrase STRING, campaign STRING, status INT64, load_ms INT64,
      bytes_sent INT64, is_bounce BOOL, revenue NUMERIC(12,2)\
      """;

  private static final LocalDateTime START = LocalDateTime.of(2025, 6, 1, 0, 0);
  private static final long SECONDS = 30 * 86_400;
  private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss");
  private static final int OPEN_VISITS = 500;
  private static final int BUFFER_CHARS = 1 << 16;
  private static final List<String> COUNTRIES =
      Pages.split("US IN DE BR GB FR JP CA NL ES IT MX PL AU SE TR KR ID NG ZA AR CH NO NZ");
  private static final List<String> BROWSERS =
      Pages.split("Chrome Safari Edge Firefox Opera Samsung Indexbot Brave WebCrawler Vivaldi");
  private static final List<String> DEVICES = Pages.split("phone desktop tablet tv");
  private static final List<String> SYSTEMS = Pages.split("Android Windows iOS Macintosh Linux");
  private static final List<String> WIDTHS = Pages.split("390 1920 412 1536 1366 360 2560 768");
  private static final List<String> SOURCES = Pages.split("search social mail partner ads feed");
  private static final List<String> FAILURES = Pages.split("304 404 301 500 403 503");

  private final int rows;
  private final Dice dice = new Dice(1);
  private final Pages pages = new Pages();
  private final StringBuilder out = new StringBuilder();
  private long second = -1;
  private String timeAndDate = "";
  private long visits;

  /// One visitor's stay on one site.
  private static final class Visit {
    final int site;

    /// The columns from `site_id` to `user_agent`.
    final String columns;

    int lastPage = -1;

    Visit(int site, String columns) {
      this.site = site;
      this.columns = columns;
    }
  }

  Hits(int rows) {
    this.rows = rows;
  }

  void writeTo(Path file) throws IOException {
    Visit[] open = new Visit[OPEN_VISITS];
    Arrays.setAll(open, _ -> newVisit());
    out.append(COLUMNS.replaceAll(" [A-Z]\\S*?(?=,\\s|$)|\\s", "")).append('\n');
    try (OutputStream csv = Files.newOutputStream(file)) {
      for (int row = 0; row < rows; row++) {
        int slot = dice.below(OPEN_VISITS);
        boolean leaves = dice.percent(25);
        appendHit(row, open[slot], leaves);
        open[slot] = leaves ? newVisit() : open[slot];
        if (out.length() > BUFFER_CHARS || row == rows - 1) {
          csv.write(out.toString().getBytes(UTF_8));
          out.setLength(0);
        }
      }
    }
  }

  private Visit newVisit() {
    int site = dice.zipf(Pages.SITES);
    int visitor = dice.skewed(Math.ceilDiv(rows, 4));
    Dice own = new Dice(~visitor);
    int region = own.zipf(3000);
    String browser = own.zipf(BROWSERS);
    StringBuilder columns = new StringBuilder().append(site).append(',').append(++visits);
    columns.append(',').append(Dice.id(visitor));
    columns.append(',').append(Dice.id(dice.percent(80) ? ~visitor : visits) >>> 31);
    columns.append(',').append(region).append(',').append(COUNTRIES.get(region % COUNTRIES.size()));
    columns.append(',').append(browser).append(',').append(own.zipf(DEVICES));
    columns.append(',').append(own.zipf(WIDTHS));
    columns.append(",Mozilla/5.0 (").append(own.zipf(SYSTEMS)).append(") ").append(browser);
    columns.append('/').append(140 - own.zipf(40)).append(".0");
    return new Visit(site, columns.toString());
  }

  private void appendHit(int row, Visit visit, boolean leaves) {
    if (second != row * SECONDS / rows) {
      second = row * SECONDS / rows;
      LocalDateTime time = START.plusSeconds(second);
      timeAndDate = TIME.format(time) + "," + time.toLocalDate();
    }
    out.append(Dice.id(row)).append(',').append(timeAndDate).append(',').append(visit.columns);
    boolean arrives = visit.lastPage < 0;
    appendPage(visit, arrives);
    out.append(',').append(dice.percent(93) ? "200" : dice.zipf(FAILURES));
    out.append(',').append(dice.around(400)).append(',').append(dice.around(30_000));
    out.append(',').append(arrives && leaves).append(',');
    if (dice.percent(2)) {
      out.append(dice.around(25)).append('.').append(dice.below(10)).append(dice.below(10));
    }
    out.append('\n');
  }

  /// The columns from `url` to `campaign`. An empty field is NULL.
  private void appendPage(Visit visit, boolean arrives) {
    int page = dice.zipf(Pages.PER_SITE);
    int phrase = arrives && dice.percent(50) ? dice.zipf(rows) : -1;
    int campaign = dice.percent(12) ? dice.zipf(300) : -1;
    pages.url(out.append(','), visit.site, page);
    if (campaign >= 0) {
      out.append("?utm_source=").append(dice.zipf(SOURCES)).append("&utm_campaign=c");
      out.append(campaign).append("&click=").append(Long.toHexString(Dice.id(dice.below(rows))));
    }
    pages.title(out.append(','), visit.site, page).append(',');
    if (phrase >= 0) {
      pages.phrase(out.append("https://www.find.example/search?q="), phrase, '+');
      pages.phrase(out.append(','), phrase, ' ');
    } else {
      if (!arrives && dice.percent(70)) {
        pages.url(out, visit.site, visit.lastPage);
      }
      out.append(",\"\"");
    }
    out.append(campaign < 0 ? "," : ",campaign-" + campaign);
    visit.lastPage = page;
  }
}
