"""Regions and countries as pages write them. A region is `GeoNames code=name/other spelling/...`."""

from __future__ import annotations

_US = """
AL/Alabama/Ala, AK/Alaska, AZ/Arizona/Ariz, AR/Arkansas, CA/California/Calif, CO/Colorado/Colo, CT/Connecticut/Conn,
DE/Delaware, DC/District of Columbia/D.C, FL/Florida/Fla, GA/Georgia, HI/Hawaii, ID/Idaho, IL/Illinois, IN/Indiana,
IA/Iowa, KS/Kansas, KY/Kentucky, LA/Louisiana, ME/Maine, MD/Maryland, MA/Massachusetts, MI/Michigan/Mich,
MN/Minnesota/Minn, MS/Mississippi, MO/Missouri, MT/Montana, NE/Nebraska, NV/Nevada, NH/New Hampshire,
NJ/New Jersey/N.J, NM/New Mexico, NY/New York/N.Y, NC/North Carolina/N.C, ND/North Dakota, OH/Ohio, OK/Oklahoma,
OR/Oregon, PA/Pennsylvania, RI/Rhode Island, SC/South Carolina, SD/South Dakota, TN/Tennessee/Tenn, TX/Texas, UT/Utah,
VT/Vermont, VA/Virginia, WA/Washington, WV/West Virginia, WI/Wisconsin, WY/Wyoming
"""
REGIONS = {
    "US": ",".join(f"{state.strip()[:2]}={state.strip()}" for state in _US.split(",")),
    "CA": """01=AB/Alberta, 02=BC/British Columbia/B.C, 03=MB/Manitoba, 04=NB/New Brunswick, 07=NS/Nova Scotia,
        05=NL/Newfoundland and Labrador/Newfoundland, 08=ON/Ontario/Ont, 09=PE/Prince Edward Island/PEI,
        10=QC/Quebec, 11=SK/Saskatchewan, 12=YT/Yukon, 13=NT/Northwest Territories, 14=NU/Nunavut""",
    "AU": """01=ACT/Australian Capital Territory, 02=NSW/New South Wales, 03=NT/Northern Territory, 04=QLD/Queensland,
        05=SA/South Australia, 06=TAS/Tasmania, 07=VIC/Victoria, 08=WA/Western Australia""",
    "GB": "ENG=England, NIR=Northern Ireland, SCT=Scotland, WLS=Wales/Cymru",
    "DE": """01=Baden-Württemberg, 02=Bayern/Bavaria, 03=Bremen, 04=Hamburg, 05=Hessen, 06=Niedersachsen,
        07=Nordrhein-Westfalen/NRW, 08=Rheinland-Pfalz, 09=Saarland, 10=Schleswig-Holstein, 11=Brandenburg,
        12=Mecklenburg-Vorpommern, 13=Sachsen/Saxony, 14=Sachsen-Anhalt, 15=Thüringen, 16=Berlin""",
    "AT": """01=Burgenland, 02=Kärnten, 03=Niederösterreich, 04=Oberösterreich, 05=Salzburg, 06=Steiermark, 07=Tirol,
        08=Vorarlberg, 09=Wien""",
    "ES": """07=Illes Balears/Islas Baleares/Baleares, 27=La Rioja, 29=Madrid, 31=Murcia, 32=Navarra, 34=Asturias,
        39=Cantabria, 51=Andalucía, 52=Aragón, 53=Canarias/Canary Islands, 54=Castilla-La Mancha, 55=Castilla y León,
        56=Catalunya/Cataluña/Catalonia, 57=Extremadura, 58=Galicia, 59=País Vasco/Euskadi,
        60=Comunitat Valenciana/Comunidad Valenciana""",
    "FR": """11=Île-de-France, 24=Centre-Val de Loire, 27=Bourgogne-Franche-Comté, 28=Normandie, 32=Hauts-de-France,
        44=Grand Est, 52=Pays de la Loire, 53=Bretagne, 75=Nouvelle-Aquitaine, 76=Occitanie, 84=Auvergne-Rhône-Alpes,
        93=Provence-Alpes-Côte d'Azur, 94=Corse""",
    "IT": """01=Abruzzo, 02=Basilicata, 03=Calabria, 04=Campania, 05=Emilia-Romagna, 06=Friuli Venezia Giulia, 07=Lazio,
        08=Liguria, 09=Lombardia, 10=Marche, 11=Molise, 12=Piemonte, 13=Puglia, 14=Sardegna, 15=Sicilia, 16=Toscana,
        17=Trentino-Alto Adige, 18=Umbria, 19=Valle d'Aosta, 20=Veneto""",
    "NL": """01=Drenthe, 02=Friesland, 03=Gelderland, 04=Groningen, 05=Limburg, 06=Noord-Brabant, 07=Noord-Holland,
        09=Utrecht, 10=Zeeland, 11=Zuid-Holland, 15=Overijssel, 16=Flevoland""",
    "JP": """01=愛知県, 02=秋田県, 03=青森県, 04=千葉県, 05=愛媛県, 06=福井県, 07=福岡県, 08=福島県, 09=岐阜県,
        10=群馬県, 11=広島県, 12=北海道, 13=兵庫県, 14=茨城県, 15=石川県, 16=岩手県, 17=香川県, 18=鹿児島県,
        19=神奈川県, 20=高知県, 21=熊本県, 22=京都府, 23=三重県, 24=宮城県, 25=宮崎県, 26=長野県, 27=長崎県,
        28=奈良県, 29=新潟県, 30=大分県, 31=岡山県, 32=大阪府, 33=佐賀県, 34=埼玉県, 35=滋賀県, 36=島根県,
        37=静岡県, 38=栃木県, 39=徳島県, 40=東京都, 41=鳥取県, 42=富山県, 43=和歌山県, 44=山形県, 45=山口県,
        46=山梨県, 47=沖縄県""",
}

COUNTRY_SPELLINGS = {
    "US": "USA/US/U.S/U.S.A/United States of America",
    "GB": "UK/U.K/Great Britain",
    "NL": "Netherlands/The Netherlands/Holland",
    "CZ": "Czech Republic",
    "KR": "Korea/Republic of Korea",
    "TR": "Turkey",
    "AE": "UAE",
}
"""Beyond the CLDR names, which the gazetteer holds."""

CITY_SPELLINGS = {
    "New York City": "New York/NYC",
    "Mexico City": "CDMX/Ciudad de México",
    "Frankfurt am Main": "Frankfurt",
    "Newcastle upon Tyne": "Newcastle",
    "Washington": "Washington DC",
}
"""Everyday names that count as much as the one in GeoNames."""

GENERIC_ENDINGS = frozenset({"ai", "am", "cc", "co", "fm", "gg", "im", "io", "ly", "me", "nu", "sh", "to", "tv", "ws"})
"""Country domains that are sold to everyone."""

COUNTRY_BY_ENDING = {
    "uk": "GB", "london": "GB", "scot": "GB", "wales": "GB", "gov": "US", "edu": "US", "mil": "US", "nyc": "US",
    "cat": "ES", "eus": "ES", "gal": "ES", "barcelona": "ES", "berlin": "DE", "hamburg": "DE", "koeln": "DE",
    "bayern": "DE", "nrw": "DE", "wien": "AT", "swiss": "CH", "paris": "FR", "bzh": "FR", "amsterdam": "NL",
    "brussels": "BE", "tokyo": "JP", "quebec": "CA",
}  # fmt: skip

COUNTRIES_BY_LANGUAGE = {
    "ca": "ES", "cs": "CZ", "da": "DK", "de": "DE AT CH", "el": "GR", "et": "EE", "eu": "ES", "fi": "FI",
    "fr": "FR BE CH CA", "gl": "ES", "he": "IL", "hr": "HR", "hu": "HU", "is": "IS", "it": "IT CH", "ja": "JP",
    "ko": "KR", "lt": "LT", "lv": "LV", "nb": "NO", "nl": "NL BE", "nn": "NO", "no": "NO", "pl": "PL", "pt": "PT BR",
    "ro": "RO", "sk": "SK", "sl": "SI", "sv": "SE", "th": "TH", "tr": "TR", "uk": "UA", "vi": "VN",
}  # fmt: skip
"""Where pages in a language mostly come from. English and Spanish say too little."""

TOKYO_WARDS = (
    "千代田区", "新宿区", "文京区", "台東区", "墨田区", "江東区", "品川区", "目黒区", "大田区", "世田谷区", "渋谷区",
    "中野区", "杉並区", "豊島区", "荒川区", "板橋区", "練馬区", "足立区", "葛飾区", "江戸川区",
)  # fmt: skip
"""Those whose names no other city's wards share."""

STATES_BY_ZIP_DIGIT = (
    "CT MA ME NH NJ RI VT", "DE NY PA", "DC MD NC SC VA WV", "AL FL GA MS TN", "IN KY MI OH",
    "IA MN MT ND SD WI", "IL KS MO NE", "AR LA OK TX", "AZ CO ID NM NV UT WY", "AK CA HI OR WA",
)  # fmt: skip
ENGLISH_SPEAKING = frozenset({"US", "CA", "AU", "NZ", "GB", "IE", "ZA"})

BRITISH_COUNTIES = frozenset({
    "Aberdeenshire", "Ayrshire", "Bedfordshire", "Berkshire", "Buckinghamshire", "Cambridgeshire", "Ceredigion",
    "Cheshire", "Cornwall", "County Durham", "Cumbria", "Derbyshire", "Devon", "Dorset", "East Sussex",
    "East Yorkshire", "Essex", "Fife", "Gloucestershire", "Greater London", "Greater Manchester", "Gwynedd",
    "Hampshire", "Herefordshire", "Hertfordshire", "Isle of Wight", "Kent", "Lancashire", "Leicestershire",
    "Lincolnshire", "Merseyside", "Middlesex", "Monmouthshire", "Norfolk", "North Yorkshire", "Northamptonshire",
    "Northumberland", "Nottinghamshire", "Oxfordshire", "Pembrokeshire", "Perthshire", "Powys", "Rutland",
    "Shropshire", "Somerset", "South Yorkshire", "Staffordshire", "Suffolk", "Surrey", "Sussex", "Tyne and Wear",
    "Warwickshire", "West Midlands", "West Sussex", "West Yorkshire", "Wiltshire", "Worcestershire", "Yorkshire",
})  # fmt: skip
"""They stand between the town and the postcode."""
