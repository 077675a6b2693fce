<View>
  <Style>.htx-text { white-space: pre-wrap; }</Style>
  <Header value="$note" size="5"/>
  <Labels name="label" toName="text">
    <Label value="POLITICIAN" background="#a6d5f2"/>
    <Label value="PARTY" background="#f5cf7a"/>
    <Label value="AUTHORITY" background="#8fd9c0"/>
    <Label value="MEDIA" background="#e6b8d2"/>
    <Label value="JOURNALIST" background="#f4ef94"/>
  </Labels>
  <Text name="text" value="$text"/>
  <View visibleWhen="region-selected">
    <Header value="actor" size="5"/>
    <TextArea name="actor" toName="text" perRegion="true" editable="true" maxSubmissions="1"/>
  </View>
  <View visibleWhen="region-selected">
    <Header value="party" size="5"/>
    <TextArea name="party" toName="text" perRegion="true" editable="true" maxSubmissions="1"/>
  </View>
  <View visibleWhen="region-selected">
    <Header value="gender" size="5"/>
    <TextArea name="gender" toName="text" perRegion="true" editable="true" maxSubmissions="1"/>
  </View>
</View>