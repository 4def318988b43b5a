package dev.freshet.sql.analysis;

import java.util.List;
import java.util.Set;

/// The names of BigQuery's built-in functions, to tell one that Freshet lacks from a misspelling.
final class BigQueryFunctions {
  private static final List<String> FAMILIES =
      List.of(
          "aead.",
          "ai.",
          "approx_",
          "deterministic_",
          "dlp_",
          "hll_count.",
          "keys.",
          "kll_quantiles.",
          "ml.",
          "net.",
          "obj.",
          "s2_",
          "st_");

  private static final Set<String> NAMES =
      Set.of(
          """
          abs acos acosh any_value array_agg array_concat array_concat_agg array_filter array_first
          array_includes array_includes_all array_includes_any array_is_distinct array_last
          array_length array_reverse array_slice array_to_string array_transform ascii asin asinh
          atan atan2 atanh avg bag_of_words bit_and bit_count bit_or bit_xor bool byte_length cbrt
          ceil ceiling char_length character_length chr code_points_to_bytes code_points_to_string
          collate concat contains_substr corr cos cosh cosine_distance cot coth count countif
          covar_pop covar_samp csc csch cume_dist current_date current_datetime current_time
          current_timestamp date date_add date_bucket date_diff date_from_unix_date date_sub
          date_trunc datetime datetime_add datetime_bucket datetime_diff datetime_sub datetime_trunc
          dense_rank div edit_distance ends_with error euclidean_distance exp farm_fingerprint
          first_value float64 floor format format_date format_datetime format_time format_timestamp
          from_base32 from_base64 from_hex generate_array generate_date_array generate_range_array
          generate_timestamp_array generate_uuid greatest grouping ieee_divide iferror initcap instr
          int64 is_inf is_nan iserror justify_days justify_hours justify_interval lag last_day
          last_value lead least left length ln log log10 logical_and logical_or lower lpad ltrim
          make_interval max max_by md5 min min_by mod normalize normalize_and_casefold nth_value
          ntile nullif nulliferror nullifzero octet_length parse_bignumeric parse_date
          parse_datetime parse_json parse_numeric parse_time parse_timestamp percent_rank
          percentile_cont percentile_disc pow power rand range range_bucket range_contains range_end
          range_intersect range_overlaps range_start rank regexp_contains regexp_extract
          regexp_extract_all regexp_instr regexp_replace regexp_substr repeat replace reverse right
          round row_number rpad rtrim safe_add safe_convert_bytes_to_string safe_divide
          safe_multiply safe_negate safe_subtract search sec sech session_user sha1 sha256 sha512
          sign sin sinh soundex split sqrt starts_with stddev stddev_pop stddev_samp string
          string_agg strpos substr substring sum tan tanh text_analyze tf_idf time time_add
          time_diff time_sub time_trunc timestamp timestamp_add timestamp_bucket timestamp_diff
          timestamp_micros timestamp_millis timestamp_seconds timestamp_sub timestamp_trunc
          to_base32 to_base64 to_code_points to_hex to_json to_json_string translate trim trunc
          typeof unicode unix_date unix_micros unix_millis unix_seconds upper var_pop var_samp
          variance zeroifnull\
          """
              .split("\\s+", -1));

  private BigQueryFunctions() {}

  /// `name` is in lower case.
  static boolean includes(String name) {
    return NAMES.contains(name) || FAMILIES.stream().anyMatch(name::startsWith);
  }
}
