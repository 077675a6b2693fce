# The subtypes of media and authorities, after DBoeS. Definitions and examples are model-written.
newspaper:
  label: MEDIA
  definition: gedruckte Zeitung oder Zeitschrift, die regelmäßig erscheint
  synonyms: [Zeitung, Zeitschrift, Tageszeitung, Wochenzeitung, Magazin, Blatt]
  examples:
    - Das sagte er der [[Süddeutschen Zeitung]] (Samstagsausgabe).
    - Wie die [[FAZ]] in ihrer heutigen Ausgabe schreibt, stocken die Gespräche.
    - Das Nachrichtenmagazin [[Spiegel]] hatte zuerst darüber berichtet.
    - In einem Gastbeitrag für die Wochenzeitung [[Zeit]] wirbt sie dafür.
    - Der [[Bild]] sagte er, die Lage sei ernst.
    - Laut [[Handelsblatt]] fehlen drei Milliarden Euro.
    - Im Gespräch mit der [[Rheinischen Post]] wies sie das zurück.
    - Der [[Tagesspiegel]] zitiert aus dem Papier.
    - Die [[Welt am Sonntag]] druckte den Brief ab.
    - Dem [[Standard]] liegt der Entwurf vor.
    - Die [[NZZ]] kommentiert den Entscheid kritisch.
    - Wie der [[Kölner Stadt-Anzeiger]] berichtet, wird ermittelt.
    - Sie schreibt seit Jahren für die [[taz]].
    - Die [[New York Times]] veröffentlichte die Dokumente.
    - Den [[Salzburger Nachrichten]] gab er ein Interview.
    - Das berichten [[Stern]] und weitere Blätter.
broadcaster:
  label: MEDIA
  definition: Sender oder Anstalt, die Hörfunk oder Fernsehen ausstrahlt
  synonyms: [Sender, Rundfunk, Fernsehen, Radio, Fernsehsender, Radiosender]
  examples:
    - Das sagte sie am Abend im [[ZDF]].
    - Die [[ARD]] überträgt die Debatte live.
    - Im [[Deutschlandfunk]] verteidigte er den Plan.
    - Nach Recherchen des [[NDR]] gab es früh Hinweise.
    - Der [[WDR]] sendet den Film am Montag.
    - Dem [[Bayerischen Rundfunk]] sagte sie, es eile.
    - Der Sender [[RTL]] zeigt das Duell.
    - Im [[ORF]] kündigte er seinen Rückzug an.
    - Wie das [[SRF]] meldet, ist der Pass gesperrt.
    - Die [[BBC]] strahlte das Gespräch aus.
    - Gegenüber [[CNN]] bestritt er das.
    - Auf [[n-tv]] lief die Rede in voller Länge.
    - Der [[MDR]] hat nachgefragt.
news agency:
  label: MEDIA
  definition: Agentur, die Nachrichten sammelt und an Medien liefert
  synonyms: [Nachrichtenagentur, Presseagentur, Pressedienst]
  examples:
    - Das erfuhr die [[dpa]] aus Regierungskreisen.
    - Der [[Deutschen Presse-Agentur]] sagte sie, man sei sich einig.
    - Die Nachrichtenagentur [[Reuters]] meldet Verluste.
    - Die Verhandlungen gehen weiter. ( [[AFP]] )
    - Auf Anfrage der [[APA]] bestätigte das ein Sprecher.
    - Wie [[AP]] meldet, gab es Verletzte.
    - Der Rat stimmte zu. ( [[Keystone-SDA]] )
    - Dem [[Evangelischen Pressedienst]] sagte er, das genüge nicht.
    - Laut der staatlichen Agentur [[Tass]] dauern die Kämpfe an.
    - Mit Material von [[KNA]] und weiteren Agenturen.
    - Die Agentur [[Xinhua]] nannte keine Zahlen.
programme:
  label: MEDIA
  definition: einzelne Sendung im Fernsehen oder Hörfunk
  synonyms: [Sendung, Nachrichtensendung, Talkshow, Journal]
  examples:
    - Die [[Tagesschau]] begann mit dieser Meldung.
    - In den [[Tagesthemen]] räumte sie Fehler ein.
    - Das sagte er im [[heute-journal]].
    - Im [[ARD-Morgenmagazin]] forderte sie mehr Tempo.
    - In der Sendung [[Hart aber fair]] kam es zum Streit.
    - Er war am Sonntag im [[Bericht aus Berlin]] zu Gast.
    - Das Politikmagazin [[Panorama]] zeigt den Beitrag heute.
    - In der [[ZiB 2]] wich er der Frage aus.
    - Im [[Ö1-Morgenjournal]] kündigte sie Hilfen an.
    - In der [[Arena]] stritten die Parteien darüber.
    - In der Talkshow [[Maischberger]] widersprach sie.
    - Nach Recherchen von [[Report Mainz]] wusste das Amt davon.
online:
  label: MEDIA
  definition: Medium, das nur im Internet erscheint
  synonyms: [Onlinemedium, Nachrichtenportal, Portal, Blog, Website]
  examples:
    - Das Portal [[t-online]] berichtete zuerst.
    - Wie [[Spiegel Online]] schreibt, ist der Plan vom Tisch.
    - Auf [[netzpolitik.org]] steht der Entwurf im Volltext.
    - Das Recherchenetzwerk [[Correctiv]] deckte das Treffen auf.
    - Laut [[heise online]] ist die Lücke geschlossen.
    - Sie sagte [[tagesschau.de]], man prüfe das.
    - Das Onlinemagazin [[Republik]] hat die Akten ausgewertet.
    - Das Nachrichtenportal [[watson]] fragte nach.
    - Der Blog [[Übermedien]] kritisiert die Darstellung.
    - Nach Informationen von [[Politico]] zögert Brüssel.
    - Das meldet [[orf.at]] am Morgen.
ministry:
  label: AUTHORITY
  definition: Regierung oder eine ihrer obersten Behörden mit eigenem Geschäftsbereich
  synonyms: [Ministerium, Regierung, Kabinett, Departement, Ressort]
  examples:
    - Das [[Bundesinnenministerium]] legte einen Entwurf vor.
    - Eine Sprecherin des [[Finanzministeriums]] wollte sich nicht äußern.
    - Das [[Auswärtige Amt]] warnt vor Reisen.
    - Im [[Kanzleramt]] wird weiter verhandelt.
    - Die [[Bundesregierung]] hat den Haushalt beschlossen.
    - Das [[Bundesministerium für Arbeit und Soziales]] rechnet mit Mehrkosten.
    - Die [[Staatskanzlei]] lud zum Gespräch.
    - Das [[BMF]] nannte keine Zahl.
    - Das [[Pentagon]] bestätigte den Einsatz.
    - Die [[Senatsverwaltung für Bildung]] sucht Lehrkräfte.
    - Das [[Weiße Haus]] dementierte.
    - Die [[EU-Kommission]] schlägt neue Regeln vor.
parliament:
  label: AUTHORITY
  definition: gewählte Volksvertretung oder Kammer, die Gesetze beschließt, und ihre Ausschüsse
  synonyms: [Parlament, Volksvertretung, Kammer, Ausschuss]
  examples:
    - Der [[Bundestag]] stimmt am Freitag ab.
    - Im [[Deutschen Bundestag]] gab es dafür keine Mehrheit.
    - Der [[Landtag]] debattierte drei Stunden.
    - Das Gesetz muss noch durch den [[Bundesrat]].
    - Der [[Nationalrat]] nahm die Vorlage an.
    - Das [[Europaparlament]] verlangt Änderungen.
    - Im [[Berliner Abgeordnetenhaus]] wurde es laut.
    - Der [[Haushaltsausschuss]] gab das Geld frei.
    - Der [[US-Kongress]] muss zustimmen.
    - Der [[Gemeinderat]] vertagte den Beschluss.
    - Die [[Hamburgische Bürgerschaft]] tagt am Mittwoch.
    - Das britische [[Unterhaus]] lehnte ab.
court:
  label: AUTHORITY
  definition: staatliche Einrichtung, die Recht spricht
  synonyms: [Gericht, Gerichtshof, Tribunal]
  examples:
    - Das [[Bundesverfassungsgericht]] kippte das Gesetz.
    - Vor dem [[Landgericht München]] beginnt der Prozess.
    - Der [[Bundesgerichtshof]] hob das Urteil auf.
    - Das [[Amtsgericht]] verhängte eine Geldstrafe.
    - Der [[EuGH]] entschied zugunsten der Kläger.
    - Nach dem Beschluss des [[Verwaltungsgerichts]] darf demonstriert werden.
    - Der [[BGH]] verwarf die Revision.
    - Der [[Verfassungsgerichtshof]] prüft die Wahl.
    - Der [[Supreme Court]] urteilt im Juni.
    - Das [[OLG Hamm]] wies die Klage ab.
police:
  label: AUTHORITY
  definition: Behörde, die Gefahren abwehrt und Straftaten verfolgt
  synonyms: [Polizei, Kriminalamt, Staatsanwaltschaft, Ermittlungsbehörde]
  examples:
    - Die [[Polizei]] nahm zwei Männer fest.
    - Die [[Bundespolizei]] kontrolliert an der Grenze.
    - Das [[Bundeskriminalamt]] ermittelt.
    - Nach Angaben des [[LKA]] gibt es eine Spur.
    - Das [[Polizeipräsidium Köln]] sucht Zeugen.
    - Die [[Kantonspolizei Zürich]] sperrte die Straße.
    - Das [[BKA]] durchsuchte mehrere Wohnungen.
    - Das [[FBI]] fahndet nach ihm.
    - Die [[Staatsanwaltschaft Wien]] erhob Anklage.
    - Die [[Kripo]] sicherte Spuren.
    - Laut [[Europol]] wurde die Bande zerschlagen.
agency:
  label: AUTHORITY
  definition: Amt oder Anstalt, die Aufgaben der öffentlichen Verwaltung wahrnimmt
  synonyms: [Amt, Behörde, Bundesamt, Bundesanstalt, Aufsicht]
  examples:
    - Das [[Statistische Bundesamt]] meldet steigende Preise.
    - Das [[Umweltbundesamt]] empfiehlt strengere Werte.
    - Die [[Bundesagentur für Arbeit]] zählt mehr Arbeitslose.
    - Das [[Robert Koch-Institut]] veröffentlichte neue Zahlen.
    - Die [[Bundesnetzagentur]] genehmigte die Leitung.
    - Das [[BAMF]] bearbeitet die Anträge.
    - Der [[Verfassungsschutz]] beobachtet die Gruppe.
    - Der [[Bundesrechnungshof]] rügt die Ausgaben.
    - Das [[Gesundheitsamt]] ordnete Tests an.
    - Die [[Bafin]] verhängte ein Bußgeld.
    - Der [[Bundesnachrichtendienst]] warnte früh.
    - Die [[Bundesbank]] senkt ihre Prognose.
