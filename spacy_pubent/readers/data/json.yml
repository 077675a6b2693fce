# How JSON is read. A path is keys joined by dots, and goes through lists as if they were not there.
#   list[key=value]  only the items of the list with that value
#   @name            the object that has this id, among the service's `lookups`
#   parent.KEY       a value of the object around the record; parent.key is the key it stands under

# Keys of an envelope that never hold the records.
beside: [_links, error, errors, included, includes, links, meta, paging, reply, schema]

# The text of an object is, for each of these lines in turn, the first key that has any.
parts:
  - [title, headline, heading]
  - [summary, lead]
  - [text, plaintext, plain, rendered, value, html, content, body, raw]
  - &blocks [sections, paragraphs, blocks, children, absätze]
blocks: *blocks

# Services whose records need more than their usual names. The first entry that fits is used, also
# for the rows of a table.
#   has      the record has all keys of one of these lists
#   columns  each is filled from the first of its paths that has a value; `a + b` joins two with /
#   drop     keys that are left out
#   skip     a record with this value is no document
#   inline   the text's parts are stretches of one paragraph
#   more     the path to further records inside one
#   split    a pattern for a key's value, whose named groups are columns
services:
  - name: Twitter API v1
    has:
      - [created_at, id_str, text]
      - [created_at, id_str, full_text]
      - [created_at, extended_tweet]
      - [created_at, retweeted_status]
    columns:
      id: [id_str, id]
      text:
        - retweeted_status.extended_tweet.full_text
        - retweeted_status.full_text
        - retweeted_status.text
        - extended_tweet.full_text
        - full_text
        - text
      account: [user.screen_name, screen_name, user.id_str]
      retweeted_account: [retweeted_status.user.screen_name]
      client: [source]
    drop: [source, full_text]

  - name: Twitter API v2
    has:
      - [text, referenced_tweets]
      - [text, edit_history_tweet_ids]
      - [text, public_metrics]
      - [text, created_at, author_id]
    lookups: {tweet: includes.tweets, user: includes.users}
    columns:
      text:
        - referenced_tweets[type=retweeted].note_tweet.text
        - referenced_tweets[type=retweeted].text
        - referenced_tweets[type=retweeted].id.@tweet.note_tweet.text
        - referenced_tweets[type=retweeted].id.@tweet.text
        - note_tweet.text
        - text
      account: [author.username, author_id.@user.username, author_id]
      retweeted_account:
        - referenced_tweets[type=retweeted].author.username
        - referenced_tweets[type=retweeted].id.@tweet.author_id.@user.username
        - retweeted_username
      client: [source]
    drop: [source]

  - name: tweets  # As rtweet, snscrape and researchers' own scripts write them.
    has:
      - [source, screen_name]
      - [source, retweet_count]
      - [source, retweetCount]
      - [source, is_retweet]
      - [source, tweet_id]
      - [source, status_id]
    columns:
      text: [retweet_text, full_text, rawContent, content, text, tweet]
      account: [screen_name, user.screen_name, user.username, username, user_name, user_id]
      client: [source]
    drop: [source, full_text, rawContent, content, retweet_text]

  - name: Mastodon
    has: [[content, account, reblog]]
    columns:
      content: [reblog.content, content]
      account: [account.acct]

  - name: Bluesky
    has: [[uri, cid, author, record]]
    columns:
      id: [uri]
      date: [record.createdAt]
      account: [author.handle]
      text: [record.text]

  - name: Telegram
    has:
      - [type, text, text_entities]
      - [type, text, date_unixtime]
      - [type, text, from_id]
      - [type, text, actor_id]
      - [type, text, date, from]
      - [type, text, date, action]
    skip: {type: service}
    inline: true
    columns:
      doc_id: [parent.id + id]  # Each chat counts its messages from 1.
      date: [date, date_unixtime]
      outlet: [parent.name]
      text: [text]

  - name: Fundus
    has: [[body, publishing_date]]
    columns:
      text: [body, plaintext]
      outlet: [outlet, publisher, parent.key]
      authors: [authors]
      topics: [topics]
    drop: [body, plaintext]

  - name: WordPress
    has: [[content, date_gmt, slug]]
    columns:
      title: [title.rendered, title]
      content: [content.rendered, content]

  - name: Reddit
    has: [[subreddit, selftext], [subreddit, body]]
    more: replies
    columns:
      text: [selftext, body]
      date: [date, created_utc, created]
      outlet: [subreddit]
    drop: [selftext, body, selftext_html, body_html]

  - name: Wikinews  # As `pubent fetch wikinews` downloads it.
    has: [[documentName, originalText]]
    split: {documentName: '(?P<doc_id>\d+) - (?P<title>.*) \((?P<date>[\d-]{10})\)'}
    columns:
      text: [originalText]
    drop: [documentName, originalText]
