<View>
  <Style>.htx-text { white-space: pre-wrap; }</Style>
  <Header value="$note" size="5"/>
  <Labels name="label" toName="text">
    {%- for label in labels %}
    <Label value="{{ label }}"{% if label in colors %} background="{{ colors[label] }}"{% endif %}/>
    {%- endfor %}
  </Labels>
  <Text name="text" value="$text"/>
  <Header value="$context" size="6" style="font-weight: normal; color: #555"/>
  {%- for fact in facts %}
  <View visibleWhen="region-selected">
    <Header value="{{ fact }}" size="5"/>
    <TextArea name="{{ fact }}" toName="text" perRegion="true" editable="true" maxSubmissions="1"/>
  </View>
  {%- endfor %}
</View>
