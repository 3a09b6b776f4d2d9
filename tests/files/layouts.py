"""The same made-up values in each of the World Bank's layouts."""

# ruff: noqa: E501

LATEST = {"ED.RATE": {"FRA": 2, "KOR": 0, "NAM": 4}, "ED.COST": {"FRA": 1500.5, "NAM": 20}}

INDICATOR = """\ufeff"Data Source","World Development Indicators",

"Last Updated Date","2021-01-01",

"Country Name","Country Code","Indicator Name","Indicator Code","2016","2017",
"France","FRA","Rate, total","ED.RATE","9","2",
"Korea, Rep.","KOR","Rate, total","ED.RATE","0","",
"Namibia","NAM","Rate, total","ED.RATE","","4",
"World","WLD","Rate, total","ED.RATE","7","8",
"France","FRA","Cost","ED.COST","","1500.5",
"Namibia","NAM","Cost","ED.COST","20","",
"""
INDICATOR_CODES = """\ufeff"Country Code","Region","IncomeGroup","SpecialNotes","TableName",
"FRA","Europe","High income","A note

of two paragraphs.","France",
"KOR","Asia","High income","","Korea, Rep.",
"NAM","Africa","Upper middle income","","Namibia",
"WLD","","","","World",
"""
INDICATOR_DEFINITIONS = """\ufeff"INDICATOR_CODE","INDICATOR_NAME","SOURCE_NOTE","SOURCE_ORGANIZATION",
"ED.RATE","Rate, total","The ""net"" rate, in all.","An office",
"ED.COST","Cost","What it costs.","A bank",
"""

CLASSIC_CODES = (
    'Country Code,Country,Region\nFRA,France,Europe\nKOR,"Korea, Rep.",Asia\nNAM,Namibia,Africa\n'
)
CLASSIC_DEFINITIONS = """Code,Indicator Name,Long definition,Source
ED.RATE,"Rate, total","The "net" rate, in all.",An office
ED.COST,Cost,What it costs.,A bank
"""
ISO_CODES = """name,alpha-2,alpha-3,country-code,region,sub-region
France,FR,FRA,250,Europe,Western Europe
"Korea, Rep.",KR,KOR,410,Asia,Eastern Asia
Namibia,NA,NAM,516,Africa,Southern Africa
"""

BULK = """\ufeff"Country Name","Country Code","Indicator Name","Indicator Code","2016","2017","2020","2100",
"World","WLD","Rate, total","ED.RATE","7","8","","",
"France","FRA","Rate, total","ED.RATE","9","2","50","60",
"France","FRA","Cost","ED.COST","","1500.5","","",
"Korea, Rep.","KOR","Rate, total","ED.RATE","0","","","",
"Korea, Rep.","KOR","Cost","ED.COST","","","70","",
"Namibia","NAM","Rate, total","ED.RATE","","4","","",
"Namibia","NAM","Cost","ED.COST","20","","","",
"""
BULK_FILES = {
    "StatsData.csv": BULK,
    "StatsCountry.csv": """"Country Code","Short Name","Table Name","Region","Income Group",
"FRA","France","France","Europe","High income",
"KOR","Korea","Korea, Rep.","Asia","High income",
"NAM","Namibia","Namibia","Africa","Upper middle income",
"WLD","World","World","","",
""",
    "StatsSeries.csv": """"Series Code","Indicator Name","Short definition","Long definition","Source",
"ED.RATE","Rate, total","Short.","The ""net"" rate, in all.","An office",
"ED.COST","Cost","What it costs.","","A bank",
""",
    "StatsFootNote.csv": "CountryCode,SeriesCode,Year,DESCRIPTION\n"
    + "FRA,ED.RATE,YR2016,An estimate\nNAM,ED.RATE,YR2017,An estimate\n",
    "StatsCountry-Series.csv": "CountryCode,SeriesCode,DESCRIPTION\nFRA,ED.RATE,A survey\n",
    "StatsSeries-Time.csv": "SeriesCode,Year,DESCRIPTION\nED.RATE,YR2016,Revised\n",
}

_DATABANK_ROWS = """,2016 [YR2016],2017 [YR2017]
France,FRA,"Rate, total",ED.RATE,9,2
"Korea, Rep.",KOR,"Rate, total",ED.RATE,0,..
Namibia,NAM,"Rate, total",ED.RATE,..,4
France,FRA,Cost,ED.COST,..,1500.5
Namibia,NAM,Cost,ED.COST,20,..
,,,,,
,,,,,
Data from database: Made up,,,,,
Last Updated: 01/01/2021,,,,,
"""
DATABANK = "Country Name,Country Code,Series Name,Series Code" + _DATABANK_ROWS
STACKED = f"""Time,Time Code,Country Name,Country Code,"Rate, total [ED.RATE]",Cost [ED.COST]
2016,YR2016,France,FRA,9,..
2016,YR2016,"Korea, Rep.",KOR,0,..
2016,YR2016,Namibia,NAM,..,20
2017,YR2017,France,FRA,2,1500.5
2017,YR2017,Namibia,NAM,4,..
,,,,,
Data from database: Made up,,,,,
{CLASSIC_DEFINITIONS}"""

DATA = {
    "indicator or topic": INDICATOR,
    "bulk, with projections": BULK,
    "DataBank, years across": DATABANK,
    "DataBank, Spanish": "país Name,país Code,serie Name,serie Code" + _DATABANK_ROWS,
    "DataBank, French": "Nom du pays,Code du pays,Nom de la série,Code de la série"
    + _DATABANK_ROWS,
    "DataBank, Chinese": "国家名称,国家代码,系列名称,系列代码" + _DATABANK_ROWS,
    "DataBank, Arabic": "اسم البلد,رمز البلد,اسم المؤشر,رمز المؤشر" + _DATABANK_ROWS,
    "DataBank, unknown words": "Negara,Kode Negara,Seri,Kode Seri" + _DATABANK_ROWS,
    "DataBank, series across": STACKED,
    "DataBank, countries across": """Series Name,Series Code,Time,France [FRA],Korea [KOR],Namibia [NAM]
"Rate, total",ED.RATE,2016,9,0,..
"Rate, total",ED.RATE,2017,2,..,4
Cost,ED.COST,2017,1500.5,..,20
""",
    "DataBank, years and series across": (
        "Country Name,Country Code,2017 [YR2017] - Rate - total [ED.RATE],"
        "2017 [YR2017] - Cost [ED.COST]\nFrance,FRA,2,1500.5\nKorea,KOR,0,..\nNamibia,NAM,4,20\n"
    ),
    "DataBank, a list without country codes": """Country Name,Series Code,Time,Value
France,ED.RATE,2017,2
"Korea, Rep.",ED.RATE,2016,0
Namibia,ED.RATE,2017,4
World,ED.RATE,2017,8
France,ED.COST,2017,1500.5
Namibia,ED.COST,2016,20
""",
    "Data360": """FREQ,REF_AREA,REF_AREA_LABEL,INDICATOR,INDICATOR_LABEL,SEX,TIME_PERIOD,OBS_VALUE
A,FRA,France,ED.RATE,Rate,_T,2017,2
A,KOR,"Korea, Rep.",ED.RATE,Rate,_T,2016,0
A,NAM,Namibia,ED.RATE,Rate,_T,2017,4
A,FRA,France,ED.COST,Cost,F,2017,1500.5
A,NAM,Namibia,ED.COST,Cost,F,2016,20
""",
}
